#include "fixtures/generated/table_source.hpp"
#include "fixtures/worker/worker.hpp"

int main(int argc, char** argv) {
  if (argc != 3 || std::string_view(argv[1]) != "--write-table-sources") return clgate::runSuite(argc, argv);
  clgate::writeTableSources(argv[2]);
}
