"""What each exercise asks for, one file per lesson. These files hold the answers: spoilers!"""
