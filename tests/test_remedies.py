import pickle

from fuzzyrel.remedies import Advice, Keyword, Message

MESSAGE = Message("pass ", Keyword("id", "none"), " or ", Advice("call", "call f"))


def spelt(message):
    return message.worded(lambda remedy: remedy.name.upper())


def test_a_message_is_its_text_for_python():
    assert str(ValueError(MESSAGE)) == "pass id='none' or call f"
    assert Message(Keyword("k"), " is 0") == "k is 0"


def test_remedies_survive_a_prefix_and_a_pickle():
    error = pickle.loads(pickle.dumps(ValueError(Message("a.csv: ", MESSAGE))))
    assert spelt(Message.of(error)) == "a.csv: pass ID or CALL"


def test_text_that_only_resembles_a_remedy_is_left_alone():
    assert spelt(Message.of(ValueError("the label id=1"))) == "the label id=1"
