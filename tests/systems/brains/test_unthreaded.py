from concurrent.futures import ThreadPoolExecutor

import torch

from systems.brains.networks.unthreaded import torch_unthreaded


def test_torch_has_one_thread_within_and_the_users_number_after_also_in_a_new_thread():
    def counts():
        with torch_unthreaded():
            within = torch.get_num_threads()
        return within, torch.get_num_threads()

    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        with ThreadPoolExecutor(1) as other:
            assert counts() == other.submit(counts).result() == (1, 3)
    finally:
        torch.set_num_threads(before)
