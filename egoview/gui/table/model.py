"""The rows of actions as a Qt model."""

from collections.abc import Sequence

from egoview.gui.common.grid import GridModel, Offer
from egoview.labels import Segment
from egoview.session import Session
from egoview.session.table import LABEL_COLUMN, Cells, Column, Filter, Rows


class ActionModel(GridModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows, self._cells = Rows(session, Filter()), Cells(session)

    def show_rows(self, rows: Rows) -> None:
        with self.replacing(len(rows), [column.heading for column in rows.columns]):
            self.rows, self._cells = rows, Cells(self._session)

    def cell(self, row: int, column: int) -> tuple[Segment, Column]:
        return self.rows[row], self.rows.columns[column]

    def text(self, row: int, column: int) -> str:
        return self.rows.columns[column].text(self.rows[row])

    def editable(self, row: int, column: int) -> bool:
        return self._cells.editable(self.rows[row], self.rows.columns[column], self.typed.get((row, LABEL_COLUMN)))

    def offers(self, row: int, column: int, typed: str) -> Sequence[Offer]:
        return self._cells.offers(*self.cell(row, column), typed)

    def store(self, row: int, column: int, text: str) -> None:
        self._cells.enter(*self.cell(row, column), text)
