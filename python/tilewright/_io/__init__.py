"""Files and text, for either problem: reading, splitting into cells, whole writes, logs and pictures."""
