from octport.course.drivers import command

if __name__ == "__main__":
    command("ex4")()
