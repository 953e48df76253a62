#include "fixtures/worker/worker.hpp"

int main(int argc, char** argv) { return clgate::runSuite(argc, argv); }
