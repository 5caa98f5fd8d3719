"""How entities are held: columns, tables, the queue, esper's views, and the threads that share them."""
