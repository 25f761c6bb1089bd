#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tandem::ecc {

/// Reads one line of a sequencer program. A word is a name, a number, `==`, `!=` or a single sign.
class Words {
 public:
  Words() = default;
  Words(std::string_view line, std::size_t line_number, std::size_t indentation);

  std::size_t line_number() const { return line_number_; }
  /// In columns.
  std::size_t indentation() const { return indentation_; }
  /// Empty at the end of the line, or at its comment.
  std::string_view peek() const;
  std::string_view take();
  /// Takes the next word if it is this one.
  bool accept(std::string_view word);

  void expect(std::string_view word);
  void expect_end();
  /// `what` is said to be missing if the next word is of another kind.
  std::string_view name(std::string_view what);
  std::uint32_t number(std::string_view what, std::uint32_t least, std::uint32_t most);

  /// These throw Error, whose text begins with the line's number.
  [[noreturn]] void refuse(std::string_view problem) const;
  [[noreturn]] void refuse_next(std::string_view expected) const;

 private:
  std::string_view rest_;
  std::size_t line_number_ = 0;
  std::size_t indentation_ = 0;
};

/// The columns before `line`, which is a part of `text` and begins with its first word.
std::size_t indentation_of(std::string_view line, std::string_view text);

/// In quotes, and cut short if it is long.
std::string quoted(std::string_view word);

}  // namespace tandem::ecc
