"""Flag a student id, as typed in a notebook, that the roster or a filename contradicts.

The roster is the gradebook export of a learning management system (LMS). A submission's `lms_id`
and `roster_ids` identify its student in the LMS, and are empty if there is no roster entry.
"""

import re
from collections import Counter, defaultdict

from teaching.homework.recorder import normalize_id
from teaching.marks.submission import Submission

# Tokens that identify no student: those of default filenames, and the number of a homework or copy.
GENERIC_TOKEN_PATTERN = re.compile(r"homework|my|work|ipynb|zip|\d{1,3}")
# If a larger fraction of typed ids is not in the roster, it probably lists another type of id.
MAX_MISMATCH_FRACTION = 0.8
MIN_CLASS_SIZE = 5


def flag_ids(submissions: list[Submission]) -> None:
    """Add the statuses `shared id` and `id mismatch` to the submissions of one assignment."""
    submissions = [submission for submission in submissions if submission.student_id]
    submitters = defaultdict(set)
    for submission in submissions:
        submitters[submission.normalized_id].add(submission.lms_id or id(submission))
    for submission in submissions:
        if (use_count := len(submitters[submission.normalized_id])) > 1:
            note = f"{use_count} files have this id. Choose which counts."
            roster_note = f"{use_count} students typed this id. Each has their own file's grade."
            submission.add_status("shared id", roster_note if submission.lms_id else note)
    flag_roster_mismatches([submission for submission in submissions if submission.roster_ids])
    flag_filename_mismatches([submission for submission in submissions if not submission.lms_id])


def flag_roster_mismatches(submissions: list[Submission]) -> None:
    unmatched = [
        submission
        for submission in submissions
        if submission.normalized_id not in get_roster_ids(submission)
    ]
    class_size = len(submissions)
    if class_size >= MIN_CLASS_SIZE and len(unmatched) > MAX_MISMATCH_FRACTION * class_size:
        # Flag only the ids that belong to a classmate.
        class_ids = set().union(*map(get_roster_ids, submissions))
        unmatched = [
            submission for submission in unmatched if submission.normalized_id in class_ids
        ]
    for submission in unmatched:
        note = f"The roster does not list the id {submission.student_id!r} for this student."
        submission.add_status("id mismatch", note)


def get_roster_ids(submission: Submission) -> set[str]:
    return {normalize_id(roster_id) for roster_id in submission.roster_ids}


def flag_filename_mismatches(submissions: list[Submission]) -> None:
    """Flag each file whose name lacks its id, and appears to identify somebody else."""
    unmatched = [submission for submission in submissions if not is_id_in_filename(submission)]
    is_majority_matched = 2 * len(unmatched) < len(submissions)
    filenames = [submission.filename for submission in submissions]
    token_counts = Counter(token for name in filenames for token in tokenize_filename(name))
    class_ids = {submission.normalized_id for submission in submissions}
    for submission in unmatched:
        masked_id = re.sub(r"\d", "0", submission.normalized_id)
        for token in tokenize_filename(submission.filename):
            # Digits alone are no evidence, because an LMS puts its own numbers in filenames.
            has_id_pattern = not token.isdecimal() and re.sub(r"\d", "0", token) == masked_id
            is_unique_token = is_majority_matched and token_counts[token] == 1
            if token in class_ids or has_id_pattern or is_unique_token:
                note = f"The file's name does not match the id {submission.student_id!r}."
                submission.add_status("id mismatch", f"{note} Check who submitted it.")
                break


def is_id_in_filename(submission: Submission) -> bool:
    """Return whether the filename has the id, or 4 letters of it: `smithjohn` matches `jsmith`."""
    username = submission.normalized_id.partition("@")[0]
    filename = normalize_id(submission.filename)
    if re.search(rf"(?<!\d){re.escape(username)}(?!\d)", filename):
        return True
    substrings = re.findall(r"(?=([^\W\d_]{4}))", username)
    # A filename with the same letters and other digits, as in `student02`, is another id.
    is_other_number = re.search(rf"{re.escape(username.rstrip('0123456789'))}\d", filename)
    return not is_other_number and any(substring in filename for substring in substrings)


def tokenize_filename(filename: str) -> set[str]:
    tokens = {normalize_id(token) for token in re.findall(r"[^\W_]+", filename)}
    return {token for token in tokens if not GENERIC_TOKEN_PATTERN.fullmatch(token)}
