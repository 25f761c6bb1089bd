#include "models/crypto/ecc/assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "models/base/error.hpp"
#include "models/base/text_lines.hpp"
#include "models/crypto/ecc/names.hpp"
#include "models/crypto/ecc/registers.hpp"

namespace tandem::ecc {
namespace {

using enum Opcode;

constexpr std::size_t kMostInstructions = 4096;
constexpr std::size_t kMostRoutines = 256;
constexpr std::size_t kMostParameters = 16;
constexpr std::uint32_t kMostRepeats = 1'000'000;

/// The sequencer has one scanner for the scalar and one for the exponent. These are sets of them,
/// and of the signs that the first may read.
enum Scan : std::uint8_t { kScalarScan = 1, kSigns = 2, kExponentScan = 4 };

std::string_view loop_of(unsigned scans) {
  if ((scans & kSigns) != 0) return "`for bit in SCALAR with signs in ...`";
  return (scans & kScalarScan) != 0 ? "`for bit in SCALAR`" : "`for exponent_bit in m - 1`";
}

/// A routine or a command.
struct Body {
  Program program{};
  std::size_t parameters = 0;
  unsigned scans_made = 0;
  unsigned scans_needed = 0;  ///< Around a call.
};

/// It is open until its `end`.
struct Block {
  std::string_view keyword;
  Words opening;
  /// The scans under way inside it.
  unsigned scans = 0;
  /// The instruction that jumps past its end.
  std::size_t exit = 0;
  /// What a loop ends with.
  std::optional<Microinstruction> back{};
  /// Whether a line inside it has stood further right than its opening.
  bool indented = false;
};

class Assembler {
 public:
  explicit Assembler(unsigned operands) : names_(operands) {}

  void read(const Words& line) try {
    words_ = line;
    if (!blocks_.empty()) follow_indentation();
    if (words_.accept("let")) {
      let();
    } else if (blocks_.empty()) {
      open_body();
    } else {
      statement();
    }
    words_.expect_end();
    if (body_.program.size() > kMostInstructions) {
      words_.refuse(
          fmt::format("with its routines written out, this passes the limit of {} "
                      "instructions; use `repeat`",
                      kMostInstructions));
    }
  } catch (const Error& error) {
    // A missing `end` often shows first as some other mistake.
    if (!outdented_) throw;
    throw Error(fmt::format("{}. Going by the indentation, the `{}` of line {} is never closed",
                            error.what(), outdented_->keyword, outdented_->opening.line_number()));
  }

  Commands finish() {
    if (!blocks_.empty()) refuse_unclosed();
    if (commands_.empty())
      throw Error("line 1: there is no command; add one, from `command LADDER` to `end`");
    return std::move(commands_);
  }

 private:
  /// Indentation means nothing, but if an `end` proves to be missing, it may show where.
  void follow_indentation() {
    Block& block = blocks_.back();
    const std::size_t own = words_.indentation(), opening = block.opening.indentation();
    const bool closes = words_.peek() == "end" || words_.peek() == "else";
    if (own > opening) {
      block.indented = true;
    } else if (closes && own == opening) {
      if (outdented_ && outdented_->opening.line_number() == block.opening.line_number())
        outdented_.reset();
    } else if (!outdented_ && (block.indented || own < opening)) {
      outdented_ = block;
    }
  }

  [[noreturn]] void refuse_unclosed() {
    if (const auto block = std::exchange(outdented_, std::nullopt)) {
      block->opening.refuse(fmt::format(
          "going by the indentation, this `{}` is never closed; add its `end`", block->keyword));
    }
    blocks_.back().opening.refuse(
        fmt::format("this `{}` is never closed; add an `end`, for it or for a block inside it",
                    blocks_.back().keyword));
  }

  void let() {
    const std::string_view name = names_.take_new(words_);
    words_.expect("=");
    if (!words_.accept("bit")) return names_.define(name, names_.take(words_));
    words_.expect("?");
    const Operand if_set = names_.take(words_);
    words_.expect(":");
    names_.define(name, {names_.take(words_)[0], if_set[1]});
  }

  void open_body() {
    if (words_.accept("routine")) {
      open_routine();
    } else if (words_.accept("command")) {
      open_command();
    } else {
      words_.refuse_next("`command`, `routine` or `let`, since none is open,");
    }
  }

  void open_routine() {
    routine_ = names_.take_new(words_);
    if (routines_.contains(routine_))
      words_.refuse(fmt::format("{} is defined twice; rename one", quoted(routine_)));
    if (routines_.size() == kMostRoutines)
      words_.refuse(fmt::format("the limit is {} routines; join some", kMostRoutines));
    open({.keyword = "routine", .opening = words_});
    list([&] { add_parameter(names_.take_new(words_)); });
    if (body_.parameters > kMostParameters)
      words_.refuse(fmt::format("the limit is {} parameters; use fewer", kMostParameters));
  }

  void open_command() {
    const auto named = std::ranges::find(kOperation.values, words_.peek(), &NamedValue::name);
    if (named != kOperation.values.end()) {
      operation_ = named->value;
      command_ = words_.take();
    } else {
      std::string known;
      for (const NamedValue& each : kOperation.values) known += fmt::format("{}, ", each.name);
      operation_ = words_.number(
          fmt::format("{}or a number from {} to 255", known, unsigned{kFirstOwnCommand}),
          kFirstOwnCommand, 255);
      command_ = std::to_string(operation_);
    }
    if (commands_.contains(operation_))
      words_.refuse(fmt::format("command {} is defined twice; keep one", command_));
    open({.keyword = "command", .opening = words_});
    for (const Field* field : {&kTo, &kA, &kB}) add_parameter(field->name);
  }

  void add_parameter(std::string_view name) {
    names_.define(name, fixed(kFirstParameter + static_cast<unsigned>(body_.parameters++)));
  }

  template <class Read>
  void list(Read read_one) {
    words_.expect("(");
    if (words_.accept(")")) return;
    read_one();
    while (words_.accept(",")) read_one();
    words_.expect(")");
  }

  void statement() {
    if (words_.peek() == "routine" || words_.peek() == "command") refuse_unclosed();
    if (words_.accept("end")) return close();
    if (words_.accept("else")) return otherwise();
    if (words_.accept("if")) return open_around("if", jump_unless());
    if (words_.accept("while")) return open_while();
    if (words_.accept("for")) return open_scan();
    if (words_.accept("repeat")) return open_repeat();
    if (words_.accept("infinity")) {
      words_.expect("if");
      return test(kInfinityIfZero, is_zero());
    }
    Words ahead = words_;
    ahead.take();
    const std::size_t first = here();
    if (ahead.peek() == "(") {
      call();
    } else if (ahead.peek() == "=") {
      assignment();
    } else {
      words_.refuse(
          fmt::format("{} begins no statement; write an assignment such as `r3 = r0 * r1`, a "
                      "call with its brackets, `if`, `for`, `repeat`, `while` or `end`",
                      quoted(words_.peek())));
    }
    if (overwrites_signs(
            body_.program, first,
            (blocks_.back().scans & kSigns) != 0 ? std::optional(signs_) : std::nullopt)) {
      words_.refuse(
          "this writes to the operand that holds the signs, inside the `for` that reads them; use "
          "another operand");
    }
  }

  void assignment() {
    const Operand to = operand();
    words_.expect("=");
    const auto unary = [&](Opcode opcode, Operand a) {
      emit({.opcode = opcode, .to = to, .a = a, .b = a});
    };
    if (words_.peek() == "0" || words_.peek() == "1")
      return emit({.opcode = kSet, .to = to, .number = words_.take() == "1" ? 1U : 0U});
    if (words_.accept("convert")) return unary(kConvert, operand());
    if (words_.accept("restore")) return unary(kRestore, operand());

    const Operand a = operand();
    if (words_.accept("+")) return emit({.opcode = kAdd, .to = to, .a = a, .b = operand()});
    if (words_.accept("*")) return emit({.opcode = kMultiply, .to = to, .a = a, .b = operand()});
    if (words_.accept("if")) return emit({.opcode = kMoveIfZero, .to = to, .a = a, .b = is_zero()});
    if (words_.accept("^")) {
      if (!words_.accept("2"))
        words_.refuse(
            "expected `2` after `^`, which only squares; the exclusive or of two operands is their "
            "sum, `+`");
      return unary(kSquare, a);
    }
    if (!words_.peek().empty()) words_.refuse_next("`+`, `*`, `^2` or `if`");
    unary(kMove, a);
  }

  void call() {
    const std::string_view name = words_.take();
    const auto found = routines_.find(name);
    if (found == routines_.end()) {
      words_.refuse(
          fmt::format("there is no routine {} above this one; check its spelling, or "
                      "define it first",
                      quoted(name)));
    }
    const Body& routine = found->second;
    std::vector<Operand> arguments;
    list([&] { arguments.push_back(operand()); });
    if (arguments.size() != routine.parameters) {
      words_.refuse(fmt::format("{} takes {} operand(s), and not {}; give one for each parameter",
                                quoted(name), routine.parameters, arguments.size()));
    }
    need_scans(routine.scans_needed, name, "the routine ");
    make_scans(routine.scans_made);
    append(body_.program, routine.program, arguments);
  }

  Operand operand() {
    const std::string_view name = words_.peek();
    const Operand found = names_.take(words_);
    if (found[0] != found[1]) need_scans(kScalarScan, name, "the bit-dependent name ");
    return found;
  }

  Operand is_zero() {
    const Operand tested = operand();
    words_.expect("==");
    expect_zero();
    return tested;
  }

  void expect_zero() {
    if (words_.accept("0")) return;
    words_.refuse(
        "expected `0`, the only thing to compare with; to compare two operands, add them first and "
        "test the sum");
  }

  void test(Opcode opcode, Operand a) { emit({.opcode = opcode, .to = a, .a = a, .b = a}); }

  /// Reads a condition.
  Microinstruction jump_unless() {
    const auto jump = [](Flag flag, bool wanted) {
      return Microinstruction{.opcode = wanted ? kJumpIfClear : kJumpIfSet, .flag = flag};
    };
    const bool wanted = !words_.accept("not");
    const std::string_view word = words_.peek();
    const auto scanned = [&](Flag flag, unsigned scan) {
      need_scans(scan, word);
      return jump(flag, wanted);
    };
    if (words_.accept("bit")) return scanned(Flag::kBit, kScalarScan);
    if (words_.accept("negative")) return scanned(Flag::kNegative, kSigns);
    if (words_.accept("exponent_bit")) return scanned(Flag::kExponentBit, kExponentScan);
    test(kTestZero, operand());
    const bool equal = words_.accept("==");
    if (!equal && !words_.accept("!=")) words_.refuse_next("`== 0` or `!= 0`");
    expect_zero();
    return jump(Flag::kZero, equal == wanted);
  }

  void open_while() {
    const Microinstruction back{.opcode = kJump, .jump = here()};
    open_around("while", jump_unless(), back);
  }

  void open_scan() {
    unsigned scans = kScalarScan;
    Microinstruction next{.opcode = kNextBit};
    if (words_.accept("exponent_bit")) {
      for (const std::string_view word : {"in", "m", "-", "1"}) words_.expect(word);
      scans = kExponentScan;
      next.opcode = kNextExponentBit;
    } else {
      for (const std::string_view word : {"bit", "in", "SCALAR"}) words_.expect(word);
      if (words_.accept("with")) {
        for (const std::string_view word : {"signs", "in"}) words_.expect(word);
        scans |= kSigns;
        signs_ = operand();
        next = {.opcode = kNextSignedBit, .a = signs_};
      }
    }
    make_scans(scans);
    emit({.opcode = scans == kExponentScan ? kScanExponent : kScanScalar});
    open_around("for", next, Microinstruction{.opcode = kJump, .jump = here()});
    blocks_.back().scans |= scans;
  }

  void open_repeat() {
    Microinstruction count{.opcode = kCount};
    if (words_.accept("exponent_above")) {
      need_scans(kExponentScan, "exponent_above");
      count.opcode = kCountExponent;
    } else if (words_.accept("m")) {
      count.opcode = kCountToDegree;
      if (words_.accept("-")) count.number = words_.number("a number", 0, kHighestDegree);
    } else {
      count.number = words_.number("a number, `m`, `m - 2` or `exponent_above`", 0, kMostRepeats);
    }
    const auto top = static_cast<std::uint16_t>(here() + 1);
    open_around("repeat", count, Microinstruction{.opcode = kRepeat, .jump = top});
  }

  void open(const Block& block) {
    blocks_.push_back(block);
    names_.enter();
  }

  void open_around(std::string_view keyword, const Microinstruction& exit,
                   std::optional<Microinstruction> back = std::nullopt) {
    open({.keyword = keyword,
          .opening = words_,
          .scans = blocks_.back().scans,
          .exit = here(),
          .back = back});
    emit(exit);
  }

  void otherwise() {
    if (blocks_.back().keyword != "if")
      words_.refuse("this `else` follows no open `if`; check the `end`s above it");
    emit({.opcode = kJump});
    close();
    open(
        {.keyword = "else", .opening = words_, .scans = blocks_.back().scans, .exit = here() - 1U});
  }

  void close() {
    const Block block = blocks_.back();
    blocks_.pop_back();
    names_.leave();
    if (blocks_.empty()) outdented_.reset();
    if (block.back) emit(*block.back);
    if (!blocks_.empty()) {
      body_.program[block.exit].jump = here();
    } else if (body_.program.empty()) {
      block.opening.refuse(
          fmt::format("this {} does nothing; fill it or remove it", block.keyword));
    } else if (block.keyword == "routine") {
      routines_[routine_] = std::exchange(body_, {});
    } else {
      commands_[operation_] = {.name = command_, .program = std::exchange(body_, {}).program};
    }
  }

  void need_scans(unsigned scans, std::string_view word, std::string_view kind = "") {
    const unsigned missing = scans & ~blocks_.back().scans;
    if (missing != 0 && blocks_.front().keyword == "command") {
      words_.refuse(fmt::format("{}{} works only inside {}; put this line in such a loop", kind,
                                quoted(word), loop_of(missing)));
    }
    body_.scans_needed |= missing;
  }

  void make_scans(unsigned scans) {
    if (const unsigned twice = scans & blocks_.back().scans; twice != 0) {
      words_.refuse(fmt::format("this starts {} inside another; move it out of the first",
                                loop_of(twice & ~kSigns)));
    }
    body_.scans_made |= scans;
  }

  void emit(const Microinstruction& instruction) { body_.program.push_back(instruction); }
  std::uint16_t here() const { return static_cast<std::uint16_t>(body_.program.size()); }

  Words words_;
  Names names_;
  std::map<std::string_view, Body> routines_;
  Commands commands_;

  // Of the routine or command that is open, which is the first block.
  std::vector<Block> blocks_;
  Body body_;
  /// The first block that the text has left, by its indentation, without an `end`.
  std::optional<Block> outdented_;
  Operand signs_{};  ///< Of the latest `for` that has them.
  std::string_view routine_;
  std::string command_;
  std::uint32_t operation_ = 0;
};

}  // namespace

Commands assemble(std::string_view text, unsigned operands) {
  Assembler assembler(operands);
  TextLines lines(text);
  while (const auto line = lines.next()) {
    const Words words(*line, lines.number(), indentation_of(*line, text));
    if (!words.peek().empty()) assembler.read(words);
  }
  return assembler.finish();
}

}  // namespace tandem::ecc
