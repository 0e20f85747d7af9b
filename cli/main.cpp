#include "program.h"

int main(int count, char** words) {
  return conspect::cli::run_program(count, words);
}
