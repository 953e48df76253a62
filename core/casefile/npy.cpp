#include "core/casefile/npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/casefile/keys.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostHeaderBytes = 1 << 20;
constexpr size_t kMostItemBytes = 1 << 16;
constexpr size_t kMostDimensions = 64;
constexpr int kMostNesting = 32;

void checkHeader(bool isSound) {
  if (!isSound) throwInvalid("its .npy header is damaged");
}

// The header is a Python literal. A dictionary's keys and values alternate in `items`.
struct Literal {
  // The bracket, a quote, or 'w' for a word such as True or 12.
  char opening = 'w';
  std::string text;
  std::vector<Literal> items;
};

char nextSign(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
  checkHeader(!rest.empty());
  return rest.front();
}

Literal takeLiteral(std::string_view& rest, int depth = 0) {
  checkHeader(depth < kMostNesting);
  const char opening = nextSign(rest);
  size_t end = 0;
  if (opening == '\'' || opening == '"') {
    for (end = 1; end < rest.size() && rest[end] != opening;) end += rest[end] == '\\' ? 2 : 1;
    checkHeader(end < rest.size());
    const std::string_view quoted = rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    return {'\'', std::string(quoted)};
  }
  if (opening != '(' && opening != '[' && opening != '{') {
    while (end < rest.size() && std::isalnum(static_cast<unsigned char>(rest[end])) != 0) ++end;
    checkHeader(end > 0);
    const std::string_view word = rest.substr(0, end);
    rest.remove_prefix(end);
    return {'w', std::string(word)};
  }
  const char closing = opening == '(' ? ')' : (opening == '[' ? ']' : '}');
  Literal list{opening};
  rest.remove_prefix(1);
  while (nextSign(rest) != closing) {
    list.items.push_back(takeLiteral(rest, depth + 1));
    const char separator = opening == '{' && list.items.size() % 2 == 1 ? ':' : ',';
    if (nextSign(rest) == closing && separator == ',') break;
    checkHeader(rest.front() == separator);
    rest.remove_prefix(1);
  }
  rest.remove_prefix(1);
  return list;
}

// Python 2 wrote an L after it.
uint64_t headerNumber(std::string_view text) {
  if (text.ends_with('L')) text.remove_suffix(1);
  uint64_t number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  checkHeader(result.ec == std::errc() && result.ptr == text.data() + text.size());
  return number;
}

std::vector<uint64_t> shapeOf(const Literal& tuple) {
  checkHeader(tuple.opening == '(' && tuple.items.size() <= kMostDimensions);
  std::vector<uint64_t> shape;
  for (const Literal& size : tuple.items) shape.push_back(headerNumber(size.text));
  return shape;
}

uint64_t timesShape(uint64_t product, const std::vector<uint64_t>& shape) {
  for (const uint64_t size : shape) checkHeader(!__builtin_mul_overflow(product, size, &product));
  return product;
}

void addField(NpyHeader& header, NpyField field) {
  if (field.bytes > kMostItemBytes - header.itemBytes)
    throwInvalid("its items are larger than the limit of {} bytes", kMostItemBytes);
  header.itemBytes += field.bytes;
  header.fields.push_back(field);
}

// Such as "<f4".
void addPlainType(NpyHeader& header, const std::string& code) {
  checkHeader(code.size() >= 2 && std::string_view("<>|=").find(code[0]) != std::string_view::npos);
  const char kind = code[1];
  if (kind == 'O')
    throwInvalid("it holds pickled Python objects, which are never loaded; save an array of numbers");
  if (std::string_view("biufcVS").find(kind) == std::string_view::npos)
    throwInvalid("its type \"{}\" is not a kind of number", code.substr(0, 20));
  const size_t bytes = headerNumber(std::string_view(code).substr(2));
  checkHeader(bytes > 0 && (kind != 'c' || bytes % 2 == 0));
  const bool bigEndian = code[0] == '>';
  if (kind == 'V' || kind == 'S') return addField(header, {'V', bytes});
  if (kind != 'c') return addField(header, {kind == 'b' ? 'u' : kind, bytes, bigEndian});
  for (int part = 0; part < 2; ++part) addField(header, {'f', bytes / 2, bigEndian});
}

// A struct is a list of (name, type) and (name, type, shape), in which padding is a field too.
void addType(NpyHeader& header, const Literal& type) {
  if (type.opening == '\'') return addPlainType(header, type.text);
  checkHeader(type.opening == '[' && !type.items.empty());
  for (const Literal& member : type.items) {
    checkHeader(member.opening == '(' && (member.items.size() == 2 || member.items.size() == 3));
    const size_t first = header.fields.size();
    addType(header, member.items[1]);
    const size_t end = header.fields.size();
    const uint64_t repeats = member.items.size() == 3 ? timesShape(1, shapeOf(member.items[2])) : 1;
    checkHeader(repeats > 0);
    for (uint64_t repeat = 1; repeat < repeats; ++repeat) {
      for (size_t i = first; i < end; ++i) addField(header, header.fields[i]);
    }
  }
}

const Literal& entryOf(const Literal& dictionary, const char* key) {
  for (size_t i = 0; dictionary.opening == '{' && i + 1 < dictionary.items.size(); i += 2) {
    if (dictionary.items[i].text == key) return dictionary.items[i + 1];
  }
  throwInvalid("its .npy header has no \"{}\"", key);
}

std::string takeBytes(std::istream& stream, size_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count))) throwInvalid("it is cut short");
  return bytes;
}

std::string headerText(std::istream& stream) {
  const std::string start = takeBytes(stream, 8);
  if (!start.starts_with("\x93NUMPY")) throwInvalid("it is not a .npy file, as numpy.save writes them");
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) throwInvalid("it has .npy version {}; 1 to 3 are known", version);
  const std::string lengthBytes = takeBytes(stream, version == 1 ? 2 : 4);
  uint32_t length = 0;
  std::memcpy(&length, lengthBytes.data(), lengthBytes.size());
  if (length > kMostHeaderBytes) throwInvalid("its .npy header is larger than the limit of 1 MB");
  return takeBytes(stream, length);
}

std::string inCOrder(const std::string& columns, const NpyHeader& header) {
  std::vector<uint64_t> steps{header.itemBytes};
  for (const uint64_t size : header.shape) steps.push_back(steps.back() * size);
  std::vector<uint64_t> index(header.shape.size());
  std::string rows(columns.size(), '\0');
  for (size_t to = 0, from = 0; to < rows.size(); to += header.itemBytes) {
    std::memcpy(&rows[to], &columns[from], header.itemBytes);
    for (size_t axis = index.size(); axis-- > 0;) {
      from += steps[axis];
      if (++index[axis] < header.shape[axis]) break;
      index[axis] = 0;
      from -= steps[axis + 1];
    }
  }
  return rows;
}

}  // namespace

NpyHeader readNpyHeader(std::istream& stream) {
  const std::string text = headerText(stream);
  std::string_view rest = text;
  const Literal dictionary = takeLiteral(rest);
  NpyHeader header{.shape = shapeOf(entryOf(dictionary, "shape"))};
  const std::string order = entryOf(dictionary, "fortran_order").text;
  checkHeader(order == "True" || order == "False");
  header.fortranOrder = order == "True";
  addType(header, entryOf(dictionary, "descr"));
  header.dataBytes = timesShape(header.itemBytes, header.shape);

  const auto start = stream.tellg();
  const auto present = static_cast<uint64_t>(stream.seekg(0, std::ios::end).tellg() - start);
  if (present != header.dataBytes)
    throwInvalid("its header promises {} bytes of data, and it has {}", header.dataBytes, present);
  stream.seekg(start);
  return header;
}

std::string readNpyData(std::istream& stream, const NpyHeader& header) {
  std::string data = takeBytes(stream, header.dataBytes);
  size_t offset = 0;
  for (const NpyField& field : header.fields) {
    for (size_t at = offset; field.bigEndian && at < data.size(); at += header.itemBytes)
      std::reverse(&data[at], &data[at] + field.bytes);
    offset += field.bytes;
  }
  if (header.fortranOrder) return inCOrder(data, header);
  return data;
}

std::string npyHeader(char kind, size_t valueBytes, const std::vector<uint64_t>& shape) {
  // NumPy aligns the data to 64 bytes. The last two of the first ten bytes hold the length of the rest.
  const std::string start{"\x93NUMPY\x01\x00\x76\x00", 10};
  const auto description = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},)}}", kind,
                                       valueBytes, fmt::join(shape, ", "));
  return fmt::format("{}{:<117}\n", start, description);
}

}  // namespace clgate::casefile
