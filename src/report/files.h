#pragma once

#include <span>

#include "report/report.h"

namespace conspect {

/// One of the files that are rendered from a study.
struct ReportFile {
  const char* name;
  void (*write)(const Study&, const Sink&);
  bool (*is_wanted)(const Study&) = [](const Study&) { return true; };
};

std::span<const ReportFile> report_files();

}  // namespace conspect
