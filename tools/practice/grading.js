// Parse a typed number and compare it with the values that the build computed. An `answer` is from
// markup.py: `maxError` is its absolute tolerance, and `mistakes` has pairs of a hint and an incorrect value.
// `precision` is the requested number of `decimals` as text, such as "to 3 decimal places".

const NUMBER_PATTERN = /^[+-]?(?=\.?\d)\d*(?:\.(?<decimals>\d*))?(?:e(?<exponent>[+-]?\d+))?$/i;
// A number with thousands separators.
const GROUPED_PATTERN = /^[+-]?[1-9]\d{0,2}(?:(?:,\d{3})+(?:\.\d*)?|(?: \d{3})+(?:[.,]\d*)?)$/;
const AMBIGUOUS_COMMA_PATTERN = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const FORMAT_HINT = "Type one number, such as 0.375, 3/8 or 37.5%.";
const CLOSE_RELATIVE_ERROR = 0.03;

class InputError extends Error {}

// Returns the value, and its `resolution`: the place value of its last digit, 0.01 for 3.14.
function parseDecimal(text, expectsInteger) {
  if (AMBIGUOUS_COMMA_PATTERN.test(text) && !expectsInteger) {
    const [integer, decimal] = [text.replace(",", ""), text.replace(",", ".")];
    throw new InputError(`${text} could mean ${integer} or ${decimal}. Type one of those.`);
  }
  const separator = text.includes(" ") ? " " : ",";
  const ungrouped = GROUPED_PATTERN.test(text) ? text.replaceAll(separator, "") : text;
  const match = NUMBER_PATTERN.exec(ungrouped.replace(",", "."));
  if (!match) throw new InputError(FORMAT_HINT);
  const { decimals = "", exponent = 0 } = match.groups;
  return { value: Number(match[0]), resolution: 10 ** (exponent - decimals.length) };
}

// Returns `{ value, resolution, isPercentage }`. A fraction is exact, so its `resolution` is 0.
function parseNumber(input, expectsInteger) {
  const text = input.trim().replaceAll(/[−–]/g, "-").replaceAll(/\s+/g, " ").replace(/^- /, "-");
  const isPercentage = text.endsWith("%");
  const parts = text.replace(/%$/, "").split("/");
  const [numerator, denominator] = parts.map((part) => parseDecimal(part.trim(), expectsInteger));
  const divisor = (denominator?.value ?? 1) * (isPercentage ? 100 : 1);
  const value = numerator.value / divisor;
  if (parts.length > 2 || !Number.isFinite(value)) throw new InputError(FORMAT_HINT);
  return { value, resolution: denominator ? 0 : numerator.resolution / divisor, isPercentage };
}

// "invalid" is an error of format, and does not count as an attempt.
const createGrade = (status, hint = "") => ({ status, hint });

// The factor allows for floating-point error at the boundary.
const isWithin = (value, target, tolerance) => Math.abs(value - target) <= tolerance * (1 + 1e-9);

function lacksPercentSign({ expected, mistakes, maxError, decimals }, { value, resolution, isPercentage }) {
  if (isPercentage || value === 0 || decimals === 0 || Math.abs(expected) > 1) return false;
  const roundingError = resolution / 2 / 100;
  // A value of at most 1 is usually a proportion, so it must match the expected value itself.
  if (Math.abs(value) <= 1) return isWithin(value / 100, expected, roundingError);
  const targets = [expected, ...mistakes.map(([, target]) => target)];
  return targets.some((target) => isWithin(value / 100, target, Math.max(maxError, roundingError)));
}

function gradeNumber(answer, input) {
  const { expected, mistakes, maxError, decimals, precision } = answer;
  const parsed = parseNumber(input, decimals === 0);
  const { value, resolution } = parsed;
  if (isWithin(value, expected, maxError)) return createGrade("correct");

  const findMistake = (tolerance) => mistakes.find(([, target]) => isWithin(value, target, tolerance));
  const mistake = findMistake(Math.max(maxError, 0.5 * 10 ** -decimals));
  if (mistake) return createGrade("incorrect", mistake[0]);
  if (parsed.isPercentage && isWithin(value * 100, expected, maxError)) {
    return createGrade("invalid", "Type this answer without the % sign.");
  }
  if (decimals === 0 && !Number.isInteger(value)) {
    return createGrade("invalid", "The answer is a whole number.");
  }
  if (lacksPercentSign(answer, parsed)) {
    return createGrade("invalid", "That looks like a percentage. Add the % sign, or divide by 100.");
  }
  // An input as coarse as 0.5 or 3 is not treated as a rounded answer, since too many values round to it.
  const isPlausibleRounding = value !== 0 && (resolution < 0.05 || Math.abs(value) >= 10 * resolution);
  const roundingError = isPlausibleRounding ? resolution / 2 : 0;
  if (isWithin(value, expected, roundingError)) {
    return createGrade("invalid", `That is rounded too much. Give the answer ${precision}.`);
  }
  const isClose = isWithin(value, expected, CLOSE_RELATIVE_ERROR * Math.abs(expected));
  const fallbackHint = isClose ? "It is close. Check the arithmetic, and round only at the end." : "";
  return createGrade("incorrect", findMistake(roundingError)?.[0] ?? fallbackHint);
}

// Returns `{ status, hint }`: "correct", "incorrect" or "invalid", and HTML.
export function gradeAnswer(answer, input) {
  if (!input.trim()) return createGrade("invalid", "Not yet answered.");
  if (answer.choices.length > 0) {
    if (input === answer.expected) return createGrade("correct");
    return createGrade("incorrect", answer.mistakes.find(([, choice]) => choice === input)?.[0]);
  }
  try {
    return gradeNumber(answer, input);
  } catch (error) {
    if (error instanceof InputError) return createGrade("invalid", error.message);
    throw error;
  }
}
