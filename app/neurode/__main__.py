from neurode.cli import app

app(prog_name="neurode")
