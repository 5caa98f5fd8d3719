"""The verbs: one folder for each stage of the frame. `schedule.py` holds the order."""
