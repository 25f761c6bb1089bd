#include "platform/firmware/image_file.hpp"

#include <fmt/core.h>

#include "platform/config/files.hpp"

namespace tandem {

ImageFile::ImageFile(const Json& named_by)
    : path(named_by), bytes(read_file(named_by.as_path(), kLargestImageMebibytes, named_by)) {}

void ImageFile::refuse(std::string_view problem) const {
  path.refuse(fmt::format("{} {}", path.text, problem));
}

}  // namespace tandem
