"""Clips in which a square does one of three things, before scenery that changes with the video."""

import numpy as np

from egoview.clip import FLOW_SIZE, MOMENT_RATE, PICTURE_SIZE, STEP_RATE, Clip

ACTIONS = 3
SECONDS_AN_ACTION = 4


def acted(actions, seed=0, size=PICTURE_SIZE):
    """One clip, and the action at each of its moments."""
    random = np.random.default_rng(seed)
    width, height = size
    scale = width / FLOW_SIZE[0]
    scenery = random.integers(0, 160, (height // 9, width // 16, 3), np.uint8).repeat(9, 0).repeat(16, 1)
    steps = np.repeat(actions, SECONDS_AN_ACTION * STEP_RATE)
    pictures = np.tile(scenery, (len(steps), 1, 1, 1))
    flow = random.normal(0, 0.02, (len(steps), FLOW_SIZE[1], FLOW_SIZE[0], 2)).astype(np.float16)
    for step, action in enumerate(steps):
        direction = np.array([(1, 0), (0, 1), (0.7, -0.7)][action])
        x, y = np.array([8 + 18 * action, 13]) + 4 * np.sin(step / 2) * direction
        pictures[step, int(y * scale) : int((y + 10) * scale), int(x * scale) : int((x + 10) * scale)] = 255
        flow[step, int(y) : int(y) + 10, int(x) : int(x) + 10] = 2 * np.cos(step / 2) * direction
    return Clip(0, pictures, flow, (1.0, 1.0)), np.repeat(actions, SECONDS_AN_ACTION * MOMENT_RATE)


def black(steps, content=(1.0, 1.0)):
    pictures = np.zeros((steps, PICTURE_SIZE[1], PICTURE_SIZE[0], 3), np.uint8)
    return Clip(0, pictures, np.zeros((steps, FLOW_SIZE[1], FLOW_SIZE[0], 2), np.float16), content)


def cut(clip, first_step, stop_step):
    return Clip(first_step, clip.pictures[first_step:stop_step], clip.flow[first_step:stop_step], clip.content)
