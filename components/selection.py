"""Selection schemes, as content describes them."""

from typing import Any

Select = Any
