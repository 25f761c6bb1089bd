#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace tandem {

/// Input that Tandem refuses. The message says what is wrong and how to put it right.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A model has thrown an exception of its own: a fault in the model, rather than in the input.
class ModelFailure : public Error {
 public:
  using Error::Error;
};

/// A model refuses a parameter, or two together. It names them so that the caller can add where
/// they were set.
class ParameterError : public Error {
 public:
  ParameterError(std::string name, std::string text, std::string conflicting = "")
      : Error(name + ": " + text),
        parameter(std::move(name)),
        problem(std::move(text)),
        other(std::move(conflicting)) {}

  std::string parameter;
  std::string problem;
  std::string other;
};

}  // namespace tandem
