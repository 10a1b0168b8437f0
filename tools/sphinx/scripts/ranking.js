// Rank the book's sections with MiniSearch (BM25), and select each one's best passage (paragraph).
import MiniSearch from "minisearch";
import { findPhraseIndices, stemText } from "./tokens.js";

const STOP_WORDS = new Set(
  stemText(`a an and are between calculate can define definition do does explain for how i in is it
    my need of on or should that the this to too versus vs what when why with`),
);
// Pairs of a pattern in a query and the book's spelling of it.
const QUERY_ALIASES = [
  [/\bex\.? ?(?=\d)/gi, "exercise "],
  [/\bch\.? ?(?=\d)/gi, "chapter "],
  [/\btype[ -]?(1|one)\b/gi, "type I"],
  [/\btype[ -]?(2|two)\b/gi, "type II"],
  [/\b(one|two)[ -]tailed/gi, "$1-sided"],
  [/\b([eprz])(hat|score|test|value)/gi, "$1-$2"],
  [/\bab\b/gi, "A/B"],
];
// The numbered chapters and the glossary, which outrank the other pages.
const PRIMARY_URL_PATTERN = /\/(\d\d-|glossary)/;
const PRIMARY_PAGE_BOOST = 1.5;
const MIN_FUZZY_LENGTH = 5;
const MAX_EDITS_PER_CHARACTER = 0.3;

const isLetter = (word) => /^[a-z]$/.test(word);
const listBigrams = (words) => words.slice(1).map((word, index) => `${words[index]} ${word}`);

/** Return the stems of `text` without stop words. The I of "type I" is not a stop word. */
function extractWords(text) {
  return stemText(text).filter(
    (stem, index, stems) => !STOP_WORDS.has(stem) || (stem === "i" && stems[index - 1] === "type"),
  );
}

/** Return each line's words and bigrams, so that a phrase outranks its separate words. */
function tokenizeField(text, fieldName) {
  return text.split("\n").flatMap((line) => {
    const words = extractWords(line);
    return fieldName === "exactNames" ? [words.join("_")] : [...words, ...listBigrams(words)];
  });
}

/** A letter and the next word, as in "p value" or "z-test", match only as a bigram. */
function tokenizeQuery(query) {
  const words = extractWords(query);
  const unigrams = words.filter((word, index) => !isLetter(word) && !isLetter(words[index - 1]));
  return [...new Set([...unigrams, ...listBigrams(words), words.join("_")])];
}

/** Return a function that maps a query to its first `maxHits` hits. */
export function createSearch(sections, maxHits) {
  // `exactNames` indexes each title or keyword as one token, its words joined by "_".
  const fields = ["exactNames", "title", "page", "text"];
  const searchIndex = new MiniSearch({ fields, tokenize: tokenizeField });
  for (const [id, { title, keywords, pageTitle, passages }] of sections.entries()) {
    const names = [title, ...keywords].join("\n");
    const text = passages.map(([, passageText]) => passageText).join("\n");
    const page = pageTitle.replace(/^(\d+)\./, "chapter $1");
    searchIndex.add({ id, exactNames: names, title: names, page, text });
  }

  // Only a word that is not in the book gets prefix and fuzzy matching. A number never does.
  const isUnknownWord = (word) => /^[a-z]{2,30}$/.test(word) && !searchIndex.search(word).length;
  const hasUnknownWord = (term) => term.split(/[ _]/).some(isUnknownWord);
  const options = {
    tokenize: tokenizeQuery,
    boost: { exactNames: 3, title: 2, page: 0.5 },
    boostDocument: (id) => (PRIMARY_URL_PATTERN.test(sections[id].url) ? PRIMARY_PAGE_BOOST : 1),
    prefix: hasUnknownWord,
    fuzzy: (term) => term.length >= MIN_FUZZY_LENGTH && hasUnknownWord(term) && MAX_EDITS_PER_CHARACTER,
    maxFuzzy: 3,
  };

  return (query) => {
    for (const [pattern, spelling] of QUERY_ALIASES) query = query.replace(pattern, spelling);
    const results = searchIndex.search(query, options).slice(0, maxHits);
    return results.map(({ id, terms }) => createHit(sections[id], terms));
  };
}

/** Return the section, the phrases to highlight and the passage, or title, that has most of them. */
function createHit(section, terms) {
  const phrases = terms.map((term) => term.split(/[ _]/));
  function countPhrases(text) {
    const stems = stemText(text);
    return phrases.filter((phrase) => findPhraseIndices(stems, phrase).length).length;
  }
  let bestPassage = { phraseCount: countPhrases(section.title), text: section.passages[0]?.[1] ?? "" };
  for (const [passageId, text] of section.passages) {
    const phraseCount = countPhrases(text);
    if (phraseCount > bestPassage.phraseCount) bestPassage = { phraseCount, text, passageId };
  }
  return { section, phrases, text: bestPassage.text, passageId: bestPassage.passageId };
}
