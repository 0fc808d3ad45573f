"""The notebooks' agents. Every function that decides what is learned is handed in."""
