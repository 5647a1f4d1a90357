"""Colour spaces, rotation and size, on the stand-in's screens, with validation beneath."""

import math
import struct
from typing import NamedTuple

from pixels import PANEL, SKY, TEXT, Image
from stand_in import screen_variables
from vklap_test import LayerTest, program

BGRA8, BGRA8_SRGB, RGB10, RGBA16F = 44, 50, 64, 97  # VkFormat
SRGB, DISPLAY_P3, SCRGB, HDR10, HLG = 0, 1000104001, 1000104002, 1000104008, 1000104010
COLOUR_ATTACHMENT, TRANSFERS = 16, 3  # VkImageUsageFlags

# ITU-R BT.2087, and SMPTE RP 177's method for Display P3.
TO_BT2020 = [(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)]
TO_P3 = [(0.822462, 0.177538, 0), (0.033194, 0.966806, 0), (0.017083, 0.072397, 0.910520)]


class Screen(NamedTuple):
    format: int = BGRA8
    space: int = SRGB
    transform: int = 1
    brightness: int = 1

    @property
    def pixel_bytes(self):
        return 8 if self.format == RGBA16F else 4

    def values(self, pixel):
        """Red, green, blue and alpha as they are stored."""
        if self.format == RGBA16F:
            return struct.unpack("<4e", pixel.to_bytes(8, "little"))
        if self.format == RGB10:
            return (*((pixel >> shift & 1023) / 1023 for shift in (0, 10, 20)), (pixel >> 30) / 3)
        return tuple((pixel >> shift & 255) / 255 for shift in (16, 8, 0, 24))


def pq(nits):
    """SMPTE ST 2084."""
    y = (nits / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * y) / (1 + 2392 / 128 * y)) ** (2523 / 32)


def hlg(light):
    """ITU-R BT.2100, with reference white at a signal of 75%."""
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    scene = light * (math.exp((0.75 - c) / a) + b) / 12
    return math.sqrt(3 * scene) if scene <= 1 / 12 else a * math.log(12 * scene - b) + c


def signal(colour, space):
    """What shows that sRGB colour, with white at 203 nits in HDR."""
    coded = [(colour >> shift & 255) / 255 for shift in (16, 8, 0)]
    light = [((value + 0.055) / 1.055) ** 2.4 for value in coded]
    matrix = TO_P3 if space == DISPLAY_P3 else TO_BT2020
    wide = [sum(a * b for a, b in zip(row, light)) for row in matrix]
    return {
        SRGB: coded,
        DISPLAY_P3: [1.055 * value ** (1 / 2.4) - 0.055 for value in wide],
        SCRGB: [value * 203 / 80 for value in light],
        HDR10: [pq(value * 203) for value in wide],
        HLG: [hlg(value) for value in wide],
    }[space]


class Screens(LayerTest):
    def shoot(self, screens, size=(520, 480), env=None, **settings):
        """Each screen's image, with the pixels as they are stored."""
        words = [
            f"{s.format},{s.space},{s.transform},{s.pixel_bytes},{s.brightness}" for s in screens
        ]
        self.last = self.launch(
            program("overlay_offscreen", "shoot", *size, *words),
            validation=True,
            env=screen_variables(True) | (env or {}),
            settings={"overlay": True} | settings,
        )
        images = []
        for number, screen in enumerate(screens):
            raw = memoryview((self.last.folder / f"{number}.raw").read_bytes())
            pixels = raw.cast("Q" if screen.pixel_bytes == 8 else "I").tolist()
            images.append(
                Image([pixels[at : at + size[0]] for at in range(0, len(pixels), size[0])])
            )
        return images

    def assert_readable(self, image, background=0xFF000000 | PANEL, **how):
        self.assertRegex(
            image.text(background=background, **how), r"(?s)^[\d.-]+ fps.*\nvklap table$"
        )

    def test_each_colour_space_shows_the_same_colours(self):
        screens = [
            Screen(BGRA8),
            Screen(BGRA8_SRGB, brightness=0),
            Screen(RGB10),
            Screen(RGBA16F),
            Screen(BGRA8_SRGB, DISPLAY_P3),
            Screen(RGBA16F, SCRGB, brightness=125),  # 10,000 nits
            Screen(RGB10, HDR10),
            Screen(RGB10, HLG),
        ]
        for screen, image in zip(screens, self.shoot(screens)):
            with self.subTest(screen):
                background = image.rows[0][0]
                self.assert_readable(image, background)
                scene = {screen.values(each) for each in image.outside(image.panel_box(background))}
                self.assertEqual(scene, {(screen.brightness,) * 3 + (1,)})
                found = [screen.values(each) for each in image.panel(background).colours()]
                for colour in (PANEL, TEXT, SKY):
                    wanted = (*signal(colour, screen.space), 1)
                    self.assertLess(min(math.dist(wanted, each) for each in found), 0.006, wanted)

    def test_the_panel_is_upright_on_each_rotated_screen(self):
        screens = [Screen(transform=1 << number) for number in range(8)]
        for number, image in enumerate(self.shoot(screens, overlay_position="bottom_right")):
            with self.subTest(number):
                # The image was mirrored from the fifth on, and then turned clockwise.
                rows = image.rows
                for _ in range(number % 4):
                    rows = list(zip(*rows))[::-1]
                upright = Image([row[::-1] for row in rows] if number >= 4 else rows)
                self.assert_readable(upright)
                box = x, y, width, height = upright.panel_box(0xFF000000 | PANEL)
                self.assertEqual((x + width, y + height), upright.size)
                self.assertEqual(upright.outside(box), {0xFFFFFFFF})

    def test_text_grows_with_the_window(self):
        for size, line_px, zoom in (
            ((1280, 720), 16, 1),
            ((1920, 1080), 24, 1),
            ((3840, 2160), 48, 2),
        ):
            (image,) = self.shoot([Screen()], size)
            self.assert_readable(image, line_px=line_px, zoom=zoom)

    def test_a_scale_of_its_own(self):
        for scale, line_px in ((0.75, 12), (2, 32)):
            self.assert_readable(*self.shoot([Screen()], overlay_scale=scale), line_px=line_px)

    def test_a_present_that_fails_for_memory_can_be_tried_again(self):
        self.assert_readable(*self.shoot([Screen()], env={"SCREEN_FAIL": 1}))
        self.assertEqual(self.last.stdout, "again\n")

    def test_a_usage_in_the_chain_gets_the_attachments_too(self):
        self.assert_readable(*self.shoot([Screen()], env={"CHAINED_USAGE": 1}))
        self.assertIn(f"usage {TRANSFERS | COLOUR_ATTACHMENT}\n", self.last.stderr)

    def test_the_whole_image_counts_as_changed(self):
        self.shoot([Screen()])
        self.assertNotIn("regions", self.last.stderr)

    def test_it_adds_one_usage_one_draw_and_no_wait(self):
        def counts(overlay):
            command, settings = program("overlay_offscreen", "time", 5), {"overlay": overlay}
            run = self.launch(command, env=screen_variables(), settings=settings)
            return dict(line.split()[:2] for line in (run.stdout + run.stderr).splitlines())

        off, on = counts(False), counts(True)
        self.assertEqual((off["usage"], off["draws"]), (str(TRANSFERS), "0"))
        self.assertEqual(
            (on["usage"], on["draws"]), (str(TRANSFERS | COLOUR_ATTACHMENT), on["frames"])
        )
        self.assertEqual(on["host_waits"], off["host_waits"])
