#include "fixtures/case/worker.hpp"
#include "fixtures/tables/kernel_table.hpp"
#include "suites/process/exit.hpp"
#include "suites/random/programs.hpp"
#include "suites/user/catalog.hpp"
#include "suites/user/keeper.hpp"

int main(int argc, char** argv) {
  if (argc > 2 && argv[1] == clgate::user::kKeeperFlag)
    return clgate::user::keepCommand({argv + 2, argv + argc});
  if (argc != 3 || std::string_view(argv[1]) != "--write-table-sources")
    return clgate::runSuite(argc, argv, {clgate::user::loadCases, clgate::process_cases::runExitCase});
  clgate::writeTableSources(argv[2]);
  clgate::random_cases::writeSourcesForIl(argv[2]);
}
