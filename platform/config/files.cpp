#include "platform/config/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

namespace tandem {
namespace {

thread_local FilesRead* files_read = nullptr;

}  // namespace

FilesRead::FilesRead() { files_read = this; }

FilesRead::~FilesRead() { files_read = nullptr; }

std::string read_file(const std::filesystem::path& path, std::size_t most_mebibytes,
                      const Json& named_by) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (files_read != nullptr) files_read->paths.push_back(path);
  // In pieces, since a pipe has no size to ask for. A file's first piece is all of it.
  constexpr std::size_t kPieceBytes = 1 << 16;
  const std::size_t most = most_mebibytes * kMebibyte;
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  const auto require_room_for = [&](std::uintmax_t count) {
    if (count <= most) return;
    named_by.refuse(fmt::format("{} is over the limit of {} MiB; is it the right file?",
                                path.string(), most_mebibytes));
  };
  if (!no_size) require_room_for(size);
  std::size_t piece = no_size ? kPieceBytes : size + 1;
  std::string bytes;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    const std::size_t before = bytes.size();
    bytes.resize(before + piece);
    bytes.resize(before + std::fread(&bytes[before], 1, piece, file.get()));
    require_room_for(bytes.size());
    piece = kPieceBytes;
  }
  if (!file || std::ferror(file.get()) != 0) {
    named_by.refuse(fmt::format("cannot read {}: {}; check the path", path.string(),
                                std::generic_category().message(errno)));
  }
  return bytes;
}

}  // namespace tandem
