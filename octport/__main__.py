from octport.cli import main

main(prog_name="octport")
