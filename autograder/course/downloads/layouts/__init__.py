"""How each platform names the files of its bulk download.

A layout takes a download's files, and returns a submission for each file that it recognises,
together with the files that it leaves over. It returns None for another platform's download.
"""
