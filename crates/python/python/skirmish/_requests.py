"""The base of `Game`. Its stub lists the lab's requests for type checkers and editors."""


class Requests:
    pass
