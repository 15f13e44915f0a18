// Stands in for Zeppelin's context, with the signatures that the notes use. Every form gives its default.
object z {
  private val maxResult = 1000

  def textbox(name: String, default: String): AnyRef = default

  def select(name: String, options: Seq[(Any, String)], default: Any): Any = {
    require(options.exists(_._1 == default), name + " does not offer its default")
    default
  }

  def show(shown: Any): Unit = {
    val table = shown.asInstanceOf[org.apache.spark.sql.DataFrame]
    val rows = table.take(maxResult + 1)
    require(rows.length <= maxResult, "Zeppelin would cut this table short")
    println("\n@@ table " + table.columns.mkString("\t"))
    rows.foreach(row => println("@@ row " + row.mkString("\t").replace('\n', ' ')))
  }

  def mark(event: String, paragraph: String): Unit = println("\n@@ " + event + " " + paragraph)
}
