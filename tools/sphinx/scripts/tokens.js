// Tokenization, stemming and phrase matching. A phrase is an array of stems.
import { stemmer } from "stemmer";

// 4.4, 350,757 and Ville's are one token each; e-value and z_test are two.
const TOKEN_PATTERN = /\d+(?:[.,]\d+)+|[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu;
const stemCache = new Map();

export const stemText = (text) => (text.match(TOKEN_PATTERN) ?? []).map(stemWord);

/** Remove case, accents and suffixes, and convert to British spelling. */
function stemWord(word) {
  if (stemCache.has(word)) return stemCache.get(word);
  const normalized = word.toLowerCase().normalize("NFD").replace(/\p{M}|,|['’]s$|['’]/gu, "");
  const british = normalized.replace(/(?<=..[iy])z(?=[eai])/, "s").replace(/^center(ed)?/, "centre");
  return stemCache.set(word, stemmer(british)).get(word);
}

/** Return each index of `stems` at which `phrase` starts. */
export function findPhraseIndices(stems, phrase) {
  const isMatch = (index) => phrase.every((stem, offset) => stems[index + offset] === stem);
  return [...stems.keys()].filter(isMatch);
}

/** Return the sorted, non-overlapping [start, end] offsets of `phrases` in `text`. */
export function findPhraseSpans(text, phrases) {
  const tokens = [...text.matchAll(TOKEN_PATTERN)];
  const stems = tokens.map(([word]) => stemWord(word));
  const spans = phrases.flatMap((phrase) =>
    findPhraseIndices(stems, phrase).map((index) => {
      const lastToken = tokens[index + phrase.length - 1];
      return [tokens[index].index, lastToken.index + lastToken[0].length];
    }),
  );
  spans.sort(([startA, endA], [startB, endB]) => startA - startB || endB - endA);
  return spans.filter(([start], index) => spans.slice(0, index).every(([, end]) => end <= start));
}
