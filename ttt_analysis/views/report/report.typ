// Lays out the blocks that document.py describes. Their strings are placed as they are, never evaluated.
#let report = json(bytes(sys.inputs.report))
#let colour(name) = rgb(report.colours.at(name))
#let soft = colour("ink").lighten(25%)
#let title = report.blocks.first().title
#let text-width = 170.2mm
#let aspect = report.game.cols / calc.max(report.game.rows, report.game.cols)

#set document(title: title, date: none)
#set page(paper: "a4", margin: (x: (210mm - text-width) / 2, top: 18mm, bottom: 20mm), footer: context {
  set text(7.5pt, fill: soft)
  [ttt-analyze #h(1fr) #counter(page).display("1 of 1", both: true)]
})
#set text(font: "DejaVu Sans", size: 9pt, fill: colour("ink"), lang: "en", ligatures: false)
#set par(leading: 0.68em, spacing: 1.1em)
#set heading(numbering: (..numbers) => if numbers.pos().len() == 1 { str(numbers.pos().first()) })
#show heading.where(level: 1): it => block(above: 1.8em, below: 1em, sticky: true, text(15pt, it))
#show heading.where(level: 2): it => block(above: 1.5em, below: 0.9em, sticky: true, text(10.5pt, it.body))
#show figure.caption: it => align(left, text(8pt, fill: soft, it))
#show figure: set block(spacing: 1.5em)

// A long path or word may break anywhere rather than run off the page.
#show regex("[^\s]{40,}"): it => it.text.clusters().map(box).join()

#let drawing(svg, ..size) = image(bytes(svg), format: "svg", ..size)
#let board(svg, side) = drawing(svg, width: side * aspect)
#let labelled(item, side, size) = align(center, stack(
  spacing: 1.1mm,
  board(item.board, side),
  text(size, weight: if item.text.ends-with("??") { "bold" } else { "regular" }, item.text),
))

#let layouts = (
  cover: it => {
    block(below: 1.6em, text(22pt, weight: "bold", it.title))
    text(11pt, fill: soft, it.subtitle)
    block(above: 2.4em, below: 2em, text(12.5pt, it.answer))
    grid(columns: (1fr,) * it.seats.len(), gutter: 4mm, ..it.seats.map(seat => block(
      width: 100%, inset: 4mm, fill: colour("paper"), stroke: (left: 3pt + rgb(seat.colour)),
      stack(spacing: 2.5mm, text(fill: soft, seat.title), text(16pt, weight: "bold", seat.verdict)),
    )))
  },
  contents: it => {
    v(1fr)
    v(5mm)
    block(breakable: false, grid(
      columns: (auto, 1fr, 68mm), column-gutter: 6mm, align: horizon,
      board(it.board, calc.max(22mm, 6mm * calc.min(report.game.cols, 7))), text(8pt, fill: soft, it.text), outline(title: none, depth: 1),
    ))
    // Where a long first page has run over, the audit follows on.
    context if here().page() == 1 { pagebreak() }
  },
  page: it => pagebreak(weak: true),
  heading: it => heading(level: it.level, it.text),
  label: it => block(above: 2.4em, sticky: true, text(10.5pt, weight: "bold", it.text)),
  text: it => if it.text != "" { block(sticky: it.leads, it.text) },
  aside: it => block(text(8pt, fill: soft, style: "oblique", it.text)),
  table: it => {
    let prose = it.widths.len() > 0
    block(above: 1.4em, below: 1.4em, table(
      columns: if prose { it.widths.map(width => width * 1fr) } else { (1fr,) + (auto,) * (it.head.len() - 1) },
      align: (column, _) => if prose or column == 0 { left } else { right },
      inset: (column, _) => (left: if column == 0 { 0mm } else if prose { 2mm } else { 8mm }, right: if prose { 2mm } else { 0mm }, y: 1.8mm),
      stroke: (_, row) => (bottom: if row == 0 { 0.8pt + colour("ink") } else { 0.4pt + colour("rule") }),
      table.header(..it.head.map(strong)),
      ..it.rows.flatten().map(cell => table.cell(breakable: false, cell)),
    ))
  },
  cards: it => {
    let across = if report.game.cols > 3 or it.cards.any(card => card.text.len() > 110) { 2 } else { 3 }
    grid(columns: (1fr,) * across, gutter: 3.5mm, ..it.cards.map(card => block(breakable: false, grid(
      columns: (auto, 1fr), gutter: 2.5mm, align: horizon,
      board(card.board, if across == 3 { 17mm } else { 21mm }), text(8pt, card.text),
    ))))
  },
  gallery: it => grid(columns: (1fr,) * 9, row-gutter: 3mm, ..it.boards.map(item => block(breakable: false, labelled(item, 14mm, 7.5pt)))),
  strips: it => {
    let longest = calc.max(..it.strips.map(strip => strip.len()))
    let across = calc.min(calc.max(longest, 7), 9)
    let side = if it.large { 150mm / across } else if report.game.cols > 3 { 15mm } else { 12mm }
    for (index, strip) in it.strips.enumerate() {
      block(breakable: false, spacing: if longest > across { 7mm } else { 2.6mm }, grid(
        columns: if it.large { (0mm, 1fr) } else { (8mm, 1fr) }, align: horizon,
        if not it.large { text(8pt, fill: soft, str(index + 1)) },
        grid(columns: (1fr,) * across, row-gutter: 2mm, ..strip.map(item => labelled(item, side, if it.large { 9pt } else { 7pt }))),
      ))
    }
    v(1mm)
  },
  figure: it => {
    let panels = it.panels.map(panel => box(stack(
      spacing: 1.6mm,
      ..if panel.title != "" { (text(8pt, panel.title),) },
      drawing(panel.drawing, width: if it.whole_page { panel.inches * 1in } else { calc.min(panel.inches * 1in - 0.2pt, text-width) }),
    )))
    let spaced = it.panels.first().title != ""
    let body = panels.join(if spaced { h(3mm, weak: true) + sym.zws })
    if it.whole_page { v(1fr) }
    figure(if it.whole_page { pad(x: -12mm, body) } else { body }, caption: it.caption, kind: image)
    if it.whole_page { v(1fr) }
  },
)

#for item in report.blocks { layouts.at(item.kind)(item) }
