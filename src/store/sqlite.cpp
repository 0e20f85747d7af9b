#include "store/sqlite.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include "conspect/error.h"

namespace conspect {

Database::Database(const std::filesystem::path& path, Access access, std::string shown_path)
    : shown_path_(std::move(shown_path)), connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int flags = access == Access::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  // A relative path that starts with "file:" would be taken for a URI.
  const int status =
      sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(status);
}

void Database::execute(const std::string& statements) {
  check(sqlite3_exec(connection_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int status) const {
  if (status != SQLITE_OK)
    throw Error(fmt::format("cannot use {}: {}", shown_path_, sqlite3_errmsg(connection_.get())));
}

Query::Query(Database& database, const std::string& statement)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database_.check(sqlite3_prepare_v2(database_.connection_.get(), statement.c_str(), -1, &prepared, nullptr));
  statement_.reset(prepared);
}

bool Query::next() {
  if (sqlite3_step(statement_.get()) == SQLITE_ROW) return true;
  database_.check(sqlite3_reset(statement_.get()));
  return false;
}

bool Query::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Query::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Query::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::string_view Query::bytes(int column) const {
  const void* start = sqlite3_column_blob(statement_.get(), column);
  return {static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Query::bind(int position, double value) {
  database_.check(sqlite3_bind_double(statement_.get(), position, value));
}

void Query::bind(int position, std::string_view value) {
  const char* start = value.empty() ? "" : value.data();  // a null pointer would store NULL
  database_.check(sqlite3_bind_text64(statement_.get(), position, start, value.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Query::bind(int position, Blob value) {
  const char* start = value.bytes.empty() ? "" : value.bytes.data();
  database_.check(sqlite3_bind_blob64(statement_.get(), position, start, value.bytes.size(), SQLITE_STATIC));
}

void Query::bind_integer(int position, std::int64_t value) {
  database_.check(sqlite3_bind_int64(statement_.get(), position, value));
}

void Query::bind_null(int position) {
  database_.check(sqlite3_bind_null(statement_.get(), position));
}

}  // namespace conspect
