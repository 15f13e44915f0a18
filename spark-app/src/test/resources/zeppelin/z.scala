// Stands in for Zeppelin's context, with the signatures that the notes use. A form gives its default, unless
// forms.properties fills it in.
object z {
  private val maxResult = 1000

  private val forms = new java.util.Properties()
  forms.load(new java.io.FileInputStream("forms.properties"))

  def textbox(name: String, default: String): AnyRef = forms.getProperty(name, default)

  def select(name: String, options: Seq[(Any, String)], default: Any): Any = {
    val chosen = forms.getProperty(name, default.toString)
    require(options.exists(_._1 == chosen), name + " does not offer " + chosen)
    chosen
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
