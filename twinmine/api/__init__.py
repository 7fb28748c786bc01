"""The functions behind the commands. Users reach them as attributes of `twinmine`."""
