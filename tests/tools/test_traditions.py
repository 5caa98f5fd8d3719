import formicary
from tools.traditions import known


def test_a_site_is_known_by_a_remembered_place_near_it_also_over_an_edge():
    with formicary.load("elephant-herd") as sim:
        hunters, sites = sim["hunter"], sim["site"]["pose.position"]
        sites[:, 0], sites[:, 1] = [145, 0, 40, 80, -40, -80, -110, 110], 0
        hunters["memory.stamps"][2, :3, :2] = [(-145, 5), (40, 16), (80, 0)]
        hunters["memory.visited"][2, :2] = 1  # The third node was never made.
        assert known(sim).tolist() == [True] + [False] * 7
