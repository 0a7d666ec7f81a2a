import pytest
import spacy

CLAIM = "Garlic cures it."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("media_type_matcher")
    return nlp


def media_types(nlp, text=CLAIM, **record):
    doc = nlp.make_doc(text)
    doc._.record = record
    return " ".join(nlp(doc)._.media_types)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Footage of empty wards", "video"),
        ("A PHOTO of empty wards", "image"),
        ("#ViralVideo of empty wards", "video"),
        ("Un vídeo de un hospital", "video"),
        ("A voice note from a nurse", "audio"),
        ("An audio clip from a nurse", "audio"),
        ("A video message from a nurse", "video"),
        ("A chain message about garlic", "text"),
        ("The mayor signed a letter saying that schools close", "text"),
        ("This map proves it", "image"),
        ("Photos and videos of empty wards", "video image"),
        ("Photos, videos, and audio of empty wards", "video image audio"),
        ("The photo and the video are old", "video image"),
        ("Una nota de voz de una enfermera", "audio"),
        ("Une capture d'écran circule", "image"),
        ("A screenshot of a video", "image"),
        ("A message with a photo of a ward", "image"),
        ("A photo shows X. The original video is from 2015.", "image"),
        ("The original video is from 2015. A photo shows X.", "image"),
        ("A message claims X. The mayor denied it in a video.", "text"),
        ("A video shows X. A reverse image search finds a photo from 2015.", "video"),
        ("A doctor denied in a video that the virus exists", "video"),
        ("post-lockdown", ""),
        ("Post-COVID rules, says the Washington Post", ""),
        ("Video games and video calls spread it", ""),
        ("Look at the big picture", ""),
        ("Spain is recording fewer cases", ""),
        ("Article 16 allows a curfew", ""),
        ("The state will read all private messages", ""),
        ("Break the chain", ""),
        ("You get the picture", ""),
        ("Email your MP today", ""),
        ("Clip your nails", ""),
        ("Recording 300 new cases, the city shut its schools", ""),
        ("The army will monitor WhatsApp messages", ""),
        ("Radio waves spread it", ""),
        ("Thanks @photo_phil https://example.org/video", ""),
        ("Watch https://youtu.be/abc", "video"),
        ("via @YouTube", "video"),
        ("A photo of a TV studio", "image"),
        ("", ""),
    ],
)
def test_claim(nlp, text, expected):
    assert media_types(nlp, text) == expected


def test_each_step_of_the_cascade_beats_the_later_ones(nlp):
    page = {"page_text": "The video was shared on Facebook."}
    explained = {"explanation": "The message is made up.", **page}
    claim = "A photo shows a ward."
    assert media_types(nlp, claim, origin="Audio on TikTok", **explained) == "video"
    assert media_types(nlp, claim, origin="Audio on Facebook", **explained) == "audio"
    assert media_types(nlp, claim, origin="Facebook", **explained) == "image"
    assert media_types(nlp, origin="Facebook", **explained) == "text"
    assert media_types(nlp, origin="Facebook", **page) == "video"
    assert media_types(nlp, origin="Facebook") == ""


@pytest.mark.parametrize(
    "origin, expected",
    [
        ("Facebook, Yotube", "video"),
        ("A news channel", "video"),
        ("Radio", "audio"),
        ("Text + photo", "image text"),
        ("WhatsApp voice message", "audio"),
        ("Several websites and their articles", "text"),
        ("Facebook page Funny Videos", ""),
        ("Facebook posts", ""),
    ],
)
def test_origin(nlp, origin, expected):
    assert media_types(nlp, origin=origin) == expected


def test_links_count_only_without_an_origin(nlp):
    assert media_types(nlp, urls=["https://youtu.be/abc"]) == "video"
    assert media_types(nlp, "YouTube bans it", urls=["https://youtu.be/abc"], origin="FB") == ""


@pytest.mark.parametrize(
    "explanation, expected",
    [
        ("The man in the video is an actor.", "video"),
        ("Police confirmed that the viral audio is made up.", "audio"),
        ("The photo is a still from the original video.", "image"),
        ("The unedited footage has no sign on it. The picture was altered.", "image"),
        ("The original video is from 2015.", "video"),
        ("The original article says the opposite.", ""),
        ("The posts distort an article from March.", ""),
        ("The original picture is from a video made in 2012.", "image"),
        ("The bank denied the offer and the messages lead to a scam.", "text"),
        ("The mayor denied it in a video.", ""),
        ("In a video, Dr. Lee denied it.", ""),
        ("A spokesman told us by email that it is untrue.", ""),
        ("There is no such video.", ""),
        ("The audio of the video was replaced.", "video"),
        ("As of the publication of this article there is no cure.", ""),
        ("A research article found no effect.", ""),
        ("Read the full article.", ""),
        ("Click here to READ THE FULL ARTICLE and see the video", ""),
        ("The photo is old. Read the full article.", "image"),
    ],
)
def test_explanation(nlp, explanation, expected):
    assert media_types(nlp, explanation=explanation) == expected


STRICT = "A photo has been shared many times on {}. "
LOOSE = "On {} there is talk of a video. "


@pytest.mark.parametrize(
    "page, expected",
    [
        (STRICT.format("Twitter"), "image"),
        (LOOSE.format("Twitter"), "video"),
        (LOOSE.format("Twitter") + STRICT.format("Twitter"), "image"),
        (LOOSE.format("Facebook") + STRICT.format("Facebook"), "image"),
        (STRICT.format("Twitter") + LOOSE.format("Facebook"), "video"),
        (STRICT.format("Twitter") + "An audio is circulating on Facebook.", "audio"),
        (STRICT.format("Facebook") + "A video was posted on Facebook.", "image"),
        ("A message forwarded by Dr. Lee in the U.S. on WhatsApp", "text"),
        ("A photo was shared\nwidely on Twitter", "image"),
        ("There is a photo. It is not on Facebook.", ""),
        ("Photo\nFacebook", ""),
        ("The original video was posted on Facebook. " + STRICT.format("Twitter"), "image"),
        ("The mayor denied it in a video posted on Facebook.", ""),
        ("A reverse image search found the same video, uploaded to YouTube in 2015.", ""),
        ("Share this article on Facebook", ""),
        ("Facebook Twitter WhatsApp Email\nThe claim is false.", ""),
        ("Home | Videos | Photos | Facebook\nA message is circulating on WhatsApp.", "text"),
        (LOOSE.format("Facebook") + "Screenshot taken on May 3, as shared on Facebook.", "video"),
        ("O prefeito negou em vídeo no Facebook. Um áudio circula no WhatsApp.", "audio"),
        ("Nothing to see. " * 2000 + STRICT.format("Twitter"), "image"),
    ],
    ids=lambda value: value[-60:],
)
def test_page(nlp, page, expected):
    assert media_types(nlp, origin="Facebook", page_text=page) == expected


def test_without_an_origin_the_own_platform_comes_from_the_text(nlp):
    page = STRICT.format("Twitter") + LOOSE.format("Facebook")
    assert media_types(nlp, "Facebook users say so", page_text=page) == "video"


def test_the_cited_evidence_gets_no_span(nlp):
    doc = nlp("A photo shows X. The original video is from 2015.")
    assert [(span.text, span.label_) for span in doc.spans["media_types"]] == [("photo", "image")]
