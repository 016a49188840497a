build = 20250114
