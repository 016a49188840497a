notify = { channel = "#ops-reboots" }
