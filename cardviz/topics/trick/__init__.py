"""The card trick, solved by running a deque backwards."""
