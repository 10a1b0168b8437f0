import pytest

from tests.teaching.helpers import write_quiz_files


@pytest.fixture(scope="session")
def quiz_directory(tmp_path_factory):
    """The generated files of all public quizzes."""
    directory = tmp_path_factory.mktemp("quizzes")
    write_quiz_files(directory, version_count=5)
    return directory
