from paigow.cli import main

main()
