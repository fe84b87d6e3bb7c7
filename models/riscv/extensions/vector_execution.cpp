#include "models/riscv/extensions/vector_execution.hpp"

#include <algorithm>

#include "models/common/fault.hpp"

namespace tensim::riscv {
namespace {

using Place = OperandRole::Place;
using Number = OperandRole::Number;
using enum VectorEncoding::Trait;

// An operand, with its role resolved against the current vtype.
struct BoundOperand {
  Number number = Number::unsigned_integer;
  unsigned bits = 0;
  RegisterGroup group;  // Empty for a scalar.
  int64_t scalar = 0;

  bool is_float() const { return number == Number::floating; }
  bool is_signed() const { return number == Number::signed_integer; }
  // The low `bits` of `raw`, as this kind of number.
  int64_t extend(uint32_t raw) const {
    const uint32_t at_top = raw << (32 - bits);
    return (is_signed() ? int64_t{static_cast<int32_t>(at_top)} : int64_t{at_top}) >> (32 - bits);
  }
};

// The inputs of one element's operation.
struct Element {
  unsigned index;
  int64_t a, b, d;
};

class Execution {
 public:
  Execution(const VectorEncoding& encoding, InstructionWord word, VectorState& state,
            const ScalarState& scalars)
      : encoding_(encoding),
        word_(word),
        state_(state),
        scalars_(scalars),
        // A whole-register move does not depend on vtype and vl.
        type_(encoding.roles.vd.place == Place::whole ? VectorType(0) : state.type()),
        vd_(bind(encoding.roles.vd, word.rd())),
        vs2_(bind(encoding.roles.vs2, word.rs2())),
        vs1_(bind_vs1()) {
    check_overlaps();
  }

  void run() {
    const Place destination = encoding_.roles.vd.place;
    if (destination == Place::scalar) return write_scalar(evaluate(element(0)));
    if (encoding_.roles.vs1.place == Place::first) return reduce();
    const unsigned length =
        destination == Place::whole ? vd_.group.length : std::min(state_.vl, vd_.group.length);
    for (unsigned i = 0; i < length; ++i) {
      if (active(i)) state_.write(vd_.group, i, evaluate(element(i)));
    }
  }

  unsigned micro_ops() const {
    if (encoding_.has(kTwoCyclesEach)) return 2 * type_.max_length;
    if (encoding_.has(kOneCycleEach)) return type_.max_length;
    // Operations on masks are split by LMUL too, though a mask fits one register.
    const RegisterGroup plain{0, type_.element_bits, type_.max_length};
    if (encoding_.roles.vs2.place == Place::mask) return plain.registers();
    return std::max(vd_.group.registers(), vs2_.group.registers());
  }

 private:
  BoundOperand describe(const OperandRole& role) const {
    const unsigned bits = type_.element_bits / 4 << (role.log2_scale + 2);
    if (role.number == Number::floating && bits < 16) {
      throw_undefined("the vector unit has no 8-bit floating-point elements");
    }
    return {role.number, bits, {}};
  }

  BoundOperand bind(const OperandRole& role, unsigned number) const {
    BoundOperand operand = describe(role);
    auto& [kind, bits, group, scalar] = operand;
    switch (role.place) {
      case Place::none:
      case Place::scalar: return operand;
      case Place::group: group = RegisterGroup::checked(number, bits, type_.max_length); break;
      case Place::group16: group = RegisterGroup::checked(number, 16, type_.max_length); break;
      case Place::whole: group = RegisterGroup::whole(number, 32, encoding_.selector + 1); break;
      case Place::first: group = RegisterGroup::checked(number, bits, 1); break;
      case Place::mask: group = RegisterGroup::mask(number); break;
    }
    bits = group.element_bits;
    return operand;
  }

  BoundOperand bind_vs1() const {
    BoundOperand operand = describe(encoding_.roles.vs1);
    uint32_t raw = 0;
    switch (encoding_.vs1_operand(word_)) {
      case Operand::xs1: raw = scalars_.x[word_.rs1()]; break;
      case Operand::fs1: raw = format(operand).unbox(scalars_.f[word_.rs1()]); break;
      case Operand::simm5: raw = word_.signed_field(15, 5); break;
      case Operand::uimm5: raw = word_.rs1(); break;
      default: return bind(encoding_.roles.vs1, word_.rs1());
    }
    operand.scalar = operand.number == Number::index ? raw : operand.extend(raw);
    return operand;
  }

  void check_overlaps() const {
    const Place destination = encoding_.roles.vd.place;
    if (destination == Place::first || destination == Place::scalar) return;
    const bool disjoint = encoding_.has(kDisjoint);
    if (word_.masked() && (disjoint || destination != Place::mask)) {
      vd_.group.require_disjoint(RegisterGroup::mask(0));
    }
    for (const RegisterGroup& source : {vs2_.group, vs1_.group}) {
      if (disjoint) vd_.group.require_disjoint(source);
      vd_.group.require_legal_overlap(source);
    }
  }

  FloatFormat format(const BoundOperand& operand) const {
    return FloatFormat::of_width(operand.bits, scalars_.cfg0);
  }
  bool active(unsigned index) const {
    return !word_.masked() || encoding_.has(kReadsV0) || state_.mask_bit(index);
  }
  int64_t read(const BoundOperand& operand, unsigned index) const {
    return operand.group.length == 0 ? operand.scalar
                                     : operand.extend(state_.read(operand.group, index));
  }

  Element element(unsigned index) const {
    Element inputs{index, read(vs2_, index), read(vs1_, index), read(vd_, index)};
    if (encoding_.has(kReversed)) std::swap(inputs.a, inputs.b);
    if (encoding_.has(kScalesVd)) std::swap(inputs.a, inputs.d);
    return inputs;
  }

  void write_scalar(uint32_t value) {
    if (vd_.is_float()) {
      scalars_.f[word_.rd()] = format(vd_).box(value);
    } else {
      scalars_.x[word_.rd()] = value;
    }
  }

  // Unordered sums run in element order too.
  void reduce() {
    if (state_.vl == 0) return;
    int64_t total = read(vs1_, 0);
    for (unsigned i = 0; i < state_.vl; ++i) {
      if (active(i)) total = vd_.extend(evaluate({i, read(vs2_, i), total, 0}));
    }
    state_.write(vd_.group, 0, total);
  }

  uint32_t evaluate(const Element& inputs) {
    return std::visit(
        [&](auto operation) { return static_cast<uint32_t>(apply(operation, inputs)); },
        encoding_.operation);
  }

  int64_t apply(IntegerOperation operation, const Element& in) {
    const bool carry = encoding_.has(kReadsV0) && state_.mask_bit(in.index);
    return compute(operation, {in.a, in.b, in.d, carry, vs2_.bits, vd_.bits, vd_.is_signed()},
                   state_);
  }

  uint32_t apply(FloatOperation operation, const Element& in) const {
    const FloatFormat common = format(vd_.is_float() ? vd_ : vs2_);
    const auto promote = [&](const BoundOperand& operand, uint32_t bits) {
      return operand.bits < common.width() ? format(operand).widen(bits) : bits;
    };
    return common.compute(operation, promote(vs2_, in.a), promote(vs1_, in.b), in.d);
  }

  int64_t apply(Conversion conversion, const Element& in) const {
    const double value = vs2_.is_float() ? format(vs2_).value(in.a) : static_cast<double>(in.a);
    FloatFormat governing = format(vd_.is_float() ? vd_ : vs2_);
    if (conversion == Conversion::toward_zero) governing.rounding = Rounding::toward_zero;
    if (conversion == Conversion::to_odd) governing.rounding = Rounding::to_odd;
    if (vd_.is_float()) return governing.encode(value);
    return to_integer(value, vd_.bits, vd_.is_signed(), governing.rounding);
  }

  int64_t apply(CrossOperation operation, const Element& in) const {
    const auto source = [&](int64_t index) {
      return index < type_.max_length ? read(vs2_, index) : 0;
    };
    const int64_t i = in.index;
    using enum CrossOperation;
    switch (operation) {
      case gather: return source(in.b);
      case slide_up: return i < in.b ? in.d : source(i - in.b);
      case slide_down: return source(i + in.b);
      case slide_one_up: return i == 0 ? in.b : source(i - 1);
      case slide_one_down: return i + 1 == state_.vl ? in.b : source(i + 1);
      case compress: {
        const unsigned chosen = find_set(vs1_, i);
        return chosen < state_.vl ? source(chosen) : in.d;
      }
      case iota: return count_set(vs2_, i);
      case population_count: return count_set(vs2_, state_.vl);
      case find_first: {
        const int64_t position = find_set(vs2_, 0);
        return position < state_.vl ? position : -1;
      }
      case before_first: return i < find_set(vs2_, 0);
      case including_first: return i <= find_set(vs2_, 0);
      case only_first: return i == find_set(vs2_, 0);
      case element_index: break;
    }
    return i;
  }

  bool is_set(const BoundOperand& mask, unsigned index) const {
    return active(index) && read(mask, index) != 0;
  }

  unsigned count_set(const BoundOperand& mask, unsigned end) const {
    unsigned count = 0;
    for (unsigned i = 0; i < end; ++i) count += is_set(mask, i);
    return count;
  }

  // The position of the set bit that has `skip` others below it, or vl if there is none.
  unsigned find_set(const BoundOperand& mask, unsigned skip) const {
    for (unsigned i = 0; i < state_.vl; ++i) {
      if (is_set(mask, i) && skip-- == 0) return i;
    }
    return state_.vl;
  }

  const VectorEncoding& encoding_;
  InstructionWord word_;
  VectorState& state_;
  const ScalarState& scalars_;
  VectorType type_;
  BoundOperand vd_, vs2_, vs1_;
};

}  // namespace

unsigned execute_vector_operation(const VectorEncoding& encoding, InstructionWord word,
                                  VectorState& state, const ScalarState& scalars) {
  Execution execution(encoding, word, state, scalars);
  execution.run();
  return execution.micro_ops();
}

}  // namespace tensim::riscv
