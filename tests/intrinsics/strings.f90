! Character assignment, comparison and intrinsics at run time, with empty and overlapping strings.
program strings
  implicit none
  character(len=12) :: texts(4) = [character(12) :: '', '  ab cab', 'abcabcabcabc', 'ab' // achar(9)]
  character(len=12) :: t
  character(len=20) :: long
  integer :: i

  do i = 1, 4
    t = texts(i)
    print '(7a)', '[', adjustl(t), '|', adjustr(t), '|', repeat(trim(t), i - 1), ']'
    print '(9i3)', len_trim(t), index(t, 'ab'), index(t, 'ab', back=.true.), index(t, t(1:0)), &
         index(t, t(1:0), .true.), scan(t, 'cb'), scan(t, 'cb', .true.), verify(t, ' a'), &
         verify(t, ' c', .true.)
    print *, t == 'ab', t < 'ab', 'ab' < t, t == '', lge(t, texts(2)), t(2:1) == ' '
    t(3:) = t
    long = t(:i) // '+' // t(i:)
    print '(3a)', t, long, '|'
  end do
end program strings
