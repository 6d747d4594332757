import pytest

from engine.text.masking import masked, private_words


@pytest.mark.parametrize(
    "secret",
    [
        "jo.o'neil+x@mail.example.co.uk",
        "jo [at] example.org",
        "jürgen@bücher.example",
        "+44 (0)20 7946 0958",
        "(555) 010-4477",
        "555 - 010 - 4477",
        "020\u202f7946\u20110958",
        "07700900123",
        "２０７９４６０１００",
        "2079460100.0",
        "01.99.00.12.34",
        "06-12-34-56",
        "4111 1111 1111 1111",
        "INC0012345",
        "QQ123456C",
        "X7K9P2M4",
        "3f2504e0-4f89-11d3-9a0c-0305e82c3301",
    ],
)
def test_a_contact_or_an_id_is_hidden_whole(secret):
    assert masked(f"Try {secret}, please") in ("Try [e-mail], please", "Try [number], please")


@pytest.mark.parametrize(
    "text", ["電話2079460100", "ticket_2079460", "tel:2079460100", "no.2079460"]
)
def test_a_number_is_hidden_whatever_it_is_joined_to(text):
    assert "79460" not in masked(text)


@pytest.mark.parametrize(
    "text",
    [
        "On 2024-03-01 10:30, or 01/03/2024, in 2019-2020, I paid £1,250.50 for 3 @home.",
        "From 01/03/2024 - 05/03/2024 (2024-03-01T10:30), Office2016 gave error 404.",
        "A mean of 0.0001234 or 125000.50 in survey_20240315.csv, by all-MiniLM-L6-v2",
    ],
)
def test_dates_amounts_and_products_stay(text):
    assert masked(text) == text


def test_a_word_is_private_only_if_no_text_shows_it():
    texts = ["Ask jane.doe@support.example", "The support was good"]
    assert private_words(texts) == {"jane", "doe", "example"}
