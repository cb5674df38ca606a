from pbem.testing import check_title


def test_pig_keeps_the_contract():
    check_title("pig")
