#include "call.h"

#include <atomic>
#include <future>
#include <mutex>
#include <utility>

#include "conspect/error.h"

namespace conspect::python {

namespace nb = nanobind;

namespace {

/// Any failure becomes an `Error` whose message is fit to show.
void parse_and_run(const Call& call, const std::function<void(const cli::Arguments&, cli::Console&)>& work,
                   cli::Terminal terminal) {
  cli::Console console(std::move(terminal));
  try {
    std::vector<const char*> words{"conspect"};
    for (const std::string& word : call.words) words.push_back(word.c_str());
    std::optional<cli::Arguments> arguments = cli::parse_arguments(static_cast<int>(words.size()), words.data());
    if (!arguments) throw InputError("there is nothing to do");
    arguments->input.tables = call.tables;
    console.obey(*arguments);
    work(*arguments, console);
  } catch (const InputError& error) {
    throw InputError(console.safe(error.what()));
  } catch (const std::exception& error) {
    throw Error(console.safe(cli::explain(error)));
  }
}

}  // namespace

void Call::run(const std::function<void(const cli::Arguments&, cli::Console&)>& work) const {
  std::mutex mutex;
  std::string unwritten;
  std::atomic<bool> is_interrupted = false;
  const cli::Terminal terminal{.write =
                                   [&](std::string_view bytes) {
                                     const std::lock_guard lock(mutex);
                                     unwritten += bytes;
                                   },
                               .width = [&] { return width; },
                               .interrupted = [&] { return is_interrupted.load(); }};
  // OpenMP's threads end with this one, so the process can still fork, as multiprocessing does.
  std::future<void> job = std::async(std::launch::async, [&] { parse_and_run(*this, work, terminal); });
  try {
    for (bool is_done = false; !is_done;) {
      std::string text;
      {
        const nb::gil_scoped_release release;
        is_done = job.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
        const std::lock_guard lock(mutex);
        text = std::exchange(unwritten, {});
      }
      if (!text.empty()) write(nb::bytes(text.data(), text.size()));
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  } catch (...) {
    is_interrupted = true;
    const nb::gil_scoped_release release;
    job.wait();
    throw;
  }
  job.get();
}

}  // namespace conspect::python
