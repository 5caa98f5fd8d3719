"""A window on a show, from its first picture until it closes."""

import time
from collections.abc import Callable
from typing import TypeVar, cast

from components.errors import BadInput
from engine import interruption
from engine.viewer.controls import HELP, Controls
from engine.viewer.overlay import Overlay
from engine.viewer.pace import Pace
from engine.viewer.painter import Painter
from engine.viewer.shows import Show, stamps
from engine.viewer.surfaces import Window
from engine.viewer.view import View

S = TypeVar("S", bound=Show)
FILES_SECONDS = 0.3  # Between two looks at the content files.


class Session:
    """It opens its window at once, so that a machine without one is found out before a run has begun."""

    show: Show
    view: View

    def __init__(self, speed: float = 1.0, echo: Callable[[str], None] = lambda text: None) -> None:
        self.window, self.pace, self.overlay, self.echo = Window(), Pace(speed), Overlay(HELP), echo
        self.painter, self.controls, self.closed = Painter(self.window), Controls(self), False
        self.painter.blank()

    def play(self, show: S) -> S:
        """Plays until the window closes, and returns the show that was on then, saved: a reload makes a new one."""
        self.show = show
        with interruption.deferred():
            try:
                self.begin(show)
                while not (reason := self.turn()):
                    self.pace.rest()
            except BaseException:
                self.window.close()
                self.show.abandon()
                raise
            self.window.close()
            self.show.close(reason)
        return cast(S, self.show)

    def begin(self, show: Show) -> None:
        self.show, self._told = show, 0
        self._stamps = self._loaded = stamps(show.content.files)
        self._looked = time.monotonic()
        self.view = View(show.world, None, self.window.size[0] / self.window.size[1])
        self.overlay.enter(show, self.view)
        self.window.name(f"{show.world.scene.title} - Formicary")

    def turn(self) -> str | None:
        """Reads the controls, plays what is due and draws one picture. Returns a reason to stop, if there is one."""
        self.controls.read()
        if self.closed or interruption.asked.is_set():
            return "closed" if self.closed else "interrupted"
        self._reload()
        if reason := self.show.poll():
            return reason
        self._advance()
        for notice in self.show.notices[self._told :]:
            self.tell(notice)
        self._told = len(self.show.notices)
        pace, overlay = self.pace, self.overlay
        overlay.pace, overlay.brush = pace.label(), self.controls.brush
        self.view.compose(self.painter, pace.share, 0 if pace.paused else pace.elapsed * min(pace.speed, 4))
        self.painter.lay(overlay.arrange(self.window.size, max(0.003, pace.elapsed / 40)))
        self.window.draw()
        return None

    def tell(self, text: str) -> None:
        self.overlay.say(text[:1].upper() + text[1:])
        self.echo(text)

    def _advance(self) -> None:
        show, view, going, unseen = self.show, self.view, True, False
        if not self.pace.paused:
            show.recast(but=view.selected[1] if view.selected else None)
        self._keep_up()
        self.pace.yielding = show.evolving
        for last in self.pace.frames(view.world.step):
            if going := going and show.advance():
                self._keep_up()
                if last:
                    view.look()
                unseen = not last
        if unseen:
            view.look()
        if not going:
            self.pace.share = 1.0

    def _keep_up(self) -> None:
        if (world := self.show.world) is not self.view.world:
            self.view.enter(world)
            self.overlay.enter(self.show, self.view)

    def _reload(self) -> None:
        """Starts the show anew once its files have changed and come to rest, since an editor may save in steps."""
        if time.monotonic() < self._looked + FILES_SECONDS:
            return
        before, self._stamps, self._looked = self._stamps, stamps(self.show.content.files), time.monotonic()
        if self._stamps != before or self._stamps == self._loaded:
            return
        self._loaded, old, camera = self._stamps, self.show, self.view.camera
        try:
            new = old.reloaded()
        except BadInput as error:
            self.overlay.error = f"The scene was not reloaded:\n{error}"
            self.echo(f"not reloaded: {error}")
        else:
            self.overlay.error, same_ground = "", new.world.scene.world.size == old.world.scene.world.size
            self.begin(new)
            old.close("closed")
            if same_ground:
                self.view.camera = camera
        self.overlay.refresh()
