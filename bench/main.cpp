#include "flopgate/bench.hpp"

int main(int argc, char** argv) { return flopgate::bench_main(argc, argv); }
