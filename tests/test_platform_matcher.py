import numpy
import pytest
import spacy


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("platform_matcher")
    return nlp


def annotate(nlp, text="", **record):
    doc = nlp.make_doc(text)
    doc._.record = record
    return nlp(doc)


@pytest.mark.parametrize(
    "origin, expected",
    [
        ("Facebook", "facebook"),
        ("FB users, IG", "facebook instagram"),
        ("Twitter/WhatsApp+facebook", "facebook twitter whatsapp"),
        ("WA,FB", "facebook whatsapp"),
        ("Facebook.Whatsapp", "facebook whatsapp"),
        ("TikTok &amp; YouTube", "youtube tiktok"),
        ("A tweet", "twitter"),
        ("Fcebook and Whatsaap", "facebook whatsapp"),
        ("Twiitter, Instagarm, Yuotube", "twitter instagram youtube"),
        ("Twitter andFacebookusers", "facebook twitter"),
        ("Line", "line"),
        ("facebook, line", "facebook line"),
        ("LINE groups", "line"),
        ("a line of people", ""),
        ("Front line nurses", ""),
        ("On-line shop", ""),
        ("Regional TV", "tv"),
        ("A news channel", "tv"),
        ("The Times of India", "news"),
        ("The Smalltown Gazette", "news"),
        ("Local media", "news"),
        ("Social media", "other_social"),
        ("Social media and news sites", "news other_social"),
        ("A news conference", ""),
        ("Minister of Social Welfare", ""),
        ("Ministry of Information and Broadcasting", ""),
        ("Social Democrats", ""),
        ("X, Threads", "twitter other_social"),
        ("Malcolm X", ""),
        ("Jornais e mídias sociais", "news other_social"),
        ("Bloggers", "blog"),
        ("Reddit; Telegram", "other_social other_messaging"),
        ("E-mail", "other_messaging"),
        ("Facebook Messenger", "other_messaging"),
        ("YouTube channel Daily Truth TV", "youtube"),
        ("Facebook page Evening News and Twitter", "facebook twitter"),
        ("https://m.facebook.com/someone/videos/1", "facebook"),
        ("cures.blogspot.com", "blog"),
        ("eveningnews24.example.org", "news"),
        ("Website", ""),
        ("Walter Winter", ""),
    ],
)
def test_origin(nlp, origin, expected):
    assert annotate(nlp, origin=origin)._.platforms == expected.split()


@pytest.mark.parametrize(
    "text, expected",
    [
        ("via @YouTube #FakeNews #5G #BillGates", "youtube"),
        ("#WhatsAppForward #tiktok", "whatsapp tiktok"),
        ("So says #FoxNews", "news"),
        ("Thanks @nytimes", "news"),
        ("Thanks @facebook_hater and @tv_tom", ""),
        ("Write to tips@facebook.com", ""),
        ("FACEBOOK/TWITTER knew", "facebook twitter"),
        ("Facebook’s feed", "facebook"),
        ("Seen on ＹｏｕＴｕｂｅ and 𝐅𝐚𝐜𝐞𝐛𝐨𝐨𝐤", "facebook youtube"),
        ("İzmir😷Insta\u200bgram", "instagram"),
        ("a line of people", ""),
        ("Posted on X yesterday", "twitter"),
        ("Posts on X-ray machines", ""),
        ("Line up for a test", ""),
        ("HOLD THE LINE", ""),
        ("WAITING ON LINE FOR HOURS", ""),
        ("Delays on Line 5", ""),
        ("Front-line staff are on-line", ""),
        ("hook, line, and sinker", ""),
        ("the bottom LINE is this", ""),
        ("It spread on LINE last week", "line"),
        ("It spread on Facebook and Line", "facebook line"),
        ("A LINE message says so", "line"),
        ("The Times of India", "news"),
        ("Wash your hands five times daily", ""),
        ("Good news, the media may be wrong", ""),
        ("A weak signal in a medium town", ""),
        ("Someone wrote it on X.", "twitter"),
        ("Based on X-ray scans", ""),
        ("post-lockdown", ""),
        ("", ""),
    ],
)
def test_text(nlp, text, expected):
    assert nlp(text)._.platforms == expected.split()


@pytest.mark.parametrize(
    "link, expected",
    [
        ("https://youtu.be/abc", "youtube"),
        ("(HTTPS://WWW.YOUTUBE.COM:443/watch?v=abc)", "youtube"),
        ("fb.watch/abc", "facebook"),
        ("look...pic.twitter.com/abc", "twitter"),
        ("https://chat.whatsapp.com/abc,", "whatsapp"),
        ("t.me/abc", "other_messaging"),
        ("https://www.bbc.co.uk/news/1", "news"),
        ("https://t.co/abc", ""),
        ("https://example.org/facebook-bans-tv?utm_source=twitter", ""),
        ("https://notfacebook.com/", ""),
        ("https://facebook.com.example.org/", ""),
        ("https://facebook.com@example.org/", ""),
        ("https://youtu.be/" + "a" * 2000, "youtube"),
    ],
)
def test_a_link_counts_by_its_host(nlp, link, expected):
    assert nlp(f"See {link} now")._.platforms == expected.split()
    assert annotate(nlp, "See this", urls=[link])._.platforms == expected.split()


def test_an_origin_overrules_the_text_and_its_links(nlp):
    text, urls = "Facebook hides it", ["https://youtu.be/abc"]
    assert annotate(nlp, text, urls=urls, origin="WhatsApp")._.platforms == ["whatsapp"]
    assert annotate(nlp, text, urls=urls, origin="A senator")._.platforms == []
    assert annotate(nlp, text, urls=urls, origin=" ")._.platforms == ["facebook", "youtube"]


def test_spans_cover_the_original_characters(nlp):
    doc = nlp("Cafe\u0301 &amp; 😷 ＦＢ on LINE, @YouTube https://t.me/abc")
    assert [(span.text, span.label_) for span in doc.spans["platforms"]] == [
        ("ＦＢ", "facebook"),
        ("LINE", "line"),
        ("@YouTube", "youtube"),
        ("https://t.me/abc", "other_messaging"),
    ]


@pytest.mark.parametrize("collection", [tuple, set, numpy.array])
def test_links_in_any_collection(nlp, collection):
    urls = collection(["https://youtu.be/abc", "https://fb.me/abc"])
    assert annotate(nlp, urls=urls)._.platforms == ["facebook", "youtube"]
