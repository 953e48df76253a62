// Reads the keys that say what a case builds.
#include "core/casefile/readers.hpp"
#include "core/casefile/source_text.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

// An application's kernels often come from one large source, which is then held once.
std::shared_ptr<const std::string> sharedText(std::string text) {
  static thread_local std::map<uint64_t, std::weak_ptr<const std::string>> texts;
  auto& known = texts[checksum(text)];
  auto shared = known.lock();
  if (!shared || *shared != text) known = shared = std::make_shared<const std::string>(std::move(text));
  return shared;
}

}  // namespace

CaseProgram ProgramReader::readUnit(const Keys& keys) {
  CaseProgram made;
  problems_.attempt([&] { readSource(made, keys); });
  problems_.attempt([&] { readSpirv(made, keys); });
  return made;
}

CaseProgram ProgramReader::read(const Keys& keys) {
  CaseProgram made = readUnit(keys);
  problems_.attempt(
      [&] { made.linkOptions = splitOptions(optionsIn(keys, "link_options"), folder_).forDriver; });
  for (const TomlTable& unit : keys.of("link").tables("link")) {
    problems_.allowOnly(unit, {"source", "spirv", "options"});
    if (unit.has("source") == unit.has("spirv"))
      problems_.add(unit.where() + R"(: a [[link]] has one of "source" and "spirv")");
    made.linked.push_back(readUnit(keys.under(unit, {"source", "spirv"})));
  }
  return made;
}

// An empty text is how a variant drops the file's options.
std::string ProgramReader::optionsIn(const Keys& keys, const char* key) const {
  if (!keys.has(key)) return "";
  std::string written;
  const TomlItems list = keys.of(key).items(key);
  for (const TomlItem& item : list.items) {
    if (!std::holds_alternative<std::string>(item.value))
      keys.reject(key, "\"{}\" must be text in quotes", key);
    written += std::get<std::string>(item.value) + " ";
  }
  return written;
}

void ProgramReader::readSource(CaseProgram& made, const Keys& keys) {
  const std::string written = optionsIn(keys, "options");
  const BuildOptions options = keys.at("options", [&] { return splitOptions(written, folder_); });
  for (const fs::path& named : options.includeFolders) {
    if (!fs::is_directory(named))
      keys.reject("options", "-I names \"{}\", which is no folder", named.string());
  }
  made.options = options.forDriver;
  if (!keys.has("source")) return;
  std::vector<fs::path> files;
  for (const std::string& file : keys.of("source").texts("source")) files.push_back(folder_ / file);
  if (files.empty()) keys.reject("source", "\"source\" names no file");
  const std::pair key{files, written};
  if (!sources_.contains(key)) {
    keys.at("source", [&] {
      WholeSource whole = withHeaders(files, options);
      made.sourceDigest = digest(whole.plainText);
      made.headersDigest = digestOfHeadersLeft(whole.text, files, options);
      if (whole.text != whole.plainText) made.headersDigest = digest(made.headersDigest + whole.text);
      made.source = sharedText(std::move(whole.text));
    });
    if (files.size() == 1 && options.includeFolders.empty()) made.sourceFile = fs::absolute(files[0]);
    sources_[key] = made;
  }
  made = sources_.at(key);
}

void ProgramReader::readSpirv(CaseProgram& made, const Keys& keys) {
  if (!keys.has("spirv")) return;
  const fs::path file = folder_ / keys.text("spirv");
  auto& known = modules_[file];
  if (!known) known = std::make_shared<SpirvFile>(keys.at("spirv", [&] { return readModule(file); }));
  made.module = known;
  made.moduleFile = fs::absolute(file);
}

}  // namespace clgate::casefile
