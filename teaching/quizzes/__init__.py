"""Multiple-choice quizzes in several versions, for paper, Canvas and Moodle."""
